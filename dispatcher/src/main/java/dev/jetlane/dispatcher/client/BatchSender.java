package dev.jetlane.dispatcher.client;

import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.ReplyBatch;
import dev.jetlane.dispatcher.message.RequestBatch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries one version's calls to one member, under one key of the request and response maps.
 *
 * <p>A call leaves at once unless a batch is awaited; whatever queues meanwhile leaves as one batch.
 * Where a batch stays unanswered the sender probes, and the job says which batches it is working on. One that it does not
 * have was lost, and is sent again. So a slow handler is never run twice, and a restarted job gets its calls back as
 * soon as it listens. Exchanges are finished outside the lock, since that runs callers' code.
 */
final class BatchSender {

    private static final int MAX_BATCH_CALLS = 512;
    private static final int MAX_BATCH_BYTES = 256 << 10;
    private static final int MAX_UNWRITTEN_PROBES = 32;
    private static final long PROBE_AFTER = Duration.ofMillis(100).toNanos();

    final String key;

    private final BatchChannel channel;
    private final MapTransport transport;
    private final int partition;
    private final ProbeSchedule probes;
    private final AtomicInteger unwrittenProbes = new AtomicInteger();
    private final Deque<Exchange> queue = new ArrayDeque<>();
    private final List<Exchange> postponed = new ArrayList<>();
    private final Map<Long, InFlightBatch> flights = new HashMap<>();

    /** The batch that the job has not been heard about yet. The next one waits for it, and grows meanwhile. */
    private @Nullable InFlightBatch awaited;

    BatchSender(BatchChannel channel, int partition) {
        this.channel = channel;
        this.partition = partition;
        transport = channel.transport;
        probes = new ProbeSchedule(transport.timeoutNanos());
        key = transport.newKey(partition);
        transport.expect(key, this::receive);
    }

    /** Whether the job has answered a probe; until then calls wait. */
    synchronized boolean isOpen() {
        return probes.everHeard();
    }

    synchronized boolean isLate(long now) {
        return probes.isLate(now);
    }

    void add(Exchange exchange) {
        boolean silent;
        synchronized (this) {
            silent = probes.isSilent(exchange.started);
            if (!silent) {
                queue.add(exchange);
                if (awaited != null) {
                    return;
                }
            }
        }
        if (silent) {
            channel.finish(exchange, channel.notAnswering());
        } else {
            flush();
        }
    }

    /** A sender that is not {@code current} gets no new calls, and only finishes those that it has. */
    void tick(long now, boolean current) {
        List<Exchange> overdue = new ArrayList<>();
        long probe = transport.nextNumber();
        boolean due;
        synchronized (this) {
            requeue(postponed);
            postponed.clear();
            remove(exchange -> channel.isOverdue(exchange, now), overdue);
            due = (current || !queue.isEmpty()) && probes.isDue(now);
            for (InFlightBatch flight : flights.values()) {
                if (now - flight.departed > PROBE_AFTER) {
                    flight.probe = flight.probe == 0 ? probe : flight.probe;
                    due = true;
                }
            }
            if (due) {
                probes.probed(now);
            } else if (!current) {
                probes.rest();
            }
        }
        overdue.forEach(channel::expire);
        if (due && unwrittenProbes.get() < MAX_UNWRITTEN_PROBES) {
            unwrittenProbes.incrementAndGet();
            transport
                    .write(channel.requests, key, RequestBatch.probe(probe, key).encode())
                    .whenCompleteAsync((written, failure) -> unwrittenProbes.decrementAndGet(), Runnable::run);
        }
        flush();
    }

    void close() {
        transport.forget(key);
        List<Exchange> left = new ArrayList<>();
        synchronized (this) {
            requeue(postponed);
            postponed.clear();
            remove(exchange -> true, left);
        }
        left.forEach(channel::expire);
    }

    private void flush() {
        for (RequestBatch batch = nextBatch(); batch != null; batch = nextBatch()) {
            transport.write(channel.requests, batch.claimKey().isEmpty() ? key : batch.claimKey(), batch.encode());
        }
    }

    private synchronized @Nullable RequestBatch nextBatch() {
        if (queue.isEmpty() || awaited != null || !probes.everHeard()) {
            return null;
        }
        int count = Math.min(queue.size(), MAX_BATCH_CALLS);
        List<Exchange> exchanges = new ArrayList<>(count);
        List<RequestBatch.Item> items = new ArrayList<>(count);
        boolean repeatable = true;
        long youngest = queue.element().started;
        for (int bytes = 0; exchanges.size() < count && bytes < MAX_BATCH_BYTES; ) {
            Exchange exchange = queue.remove();
            exchange.sent = true;
            exchanges.add(exchange);
            items.add(new RequestBatch.Item(exchange.call, exchange.copy));
            repeatable &= channel.mayRepeat(exchange.call);
            bytes += exchange.bytes();
            youngest = Math.max(youngest, exchange.started);
        }
        var flight =
                new InFlightBatch(transport.nextNumber(), repeatable ? "" : transport.newKey(partition), exchanges);
        flights.put(flight.id, flight);
        awaited = flight;

        return new RequestBatch(
                flight.id,
                key,
                flight.claimKey,
                Duration.ofNanos(youngest + transport.timeoutNanos() - flight.departed),
                items);
    }

    private void receive(Object entry) {
        ReplyBatch replies = ReplyBatch.decode(channel.id.version(), (byte[]) entry);
        if (replies.probe()) {
            findLost(replies).forEach(this::withdraw);
        } else {
            deliver(replies);
        }
        flush();
    }

    private void deliver(ReplyBatch replies) {
        List<ReplyBatch.Item> items = replies.items();
        @Nullable Exchange[] answered = new Exchange[items.size()];
        InFlightBatch flight;
        synchronized (this) {
            probes.heard(System.nanoTime());
            flight = flights.get(replies.id());
            if (flight == null) {
                return;
            }
            for (int i = 0; i < answered.length; i++) {
                ReplyBatch.Item item = items.get(i);
                Exchange exchange = flight.take(item.index());
                if (exchange != null
                        && item.reply().status() == 503
                        && !item.shed()
                        && exchange.call.method() == Call.Method.GET) {
                    exchange.unavailable = item.reply();
                    postponed.add(exchange);
                } else {
                    answered[i] = exchange;
                }
            }
        }
        for (int i = 0; i < answered.length; i++) {
            Exchange exchange = answered[i];
            if (exchange != null && items.get(i).shed()) {
                channel.shed(exchange, items.get(i).reply());
            } else if (exchange != null) {
                channel.finish(exchange, items.get(i).reply());
            }
        }
        // Only now, so that the calls which those callers make next leave together.
        synchronized (this) {
            settle(flight);
        }
    }

    /** Queues again what the job does not have and may be repeated. Returns the flights that hold what may not. */
    private synchronized List<InFlightBatch> findLost(ReplyBatch answer) {
        probes.heard(System.nanoTime());
        List<InFlightBatch> doubtful = new ArrayList<>();
        for (InFlightBatch flight : List.copyOf(flights.values())) {
            if (flight.probe != 0
                    && flight.probe <= answer.id()
                    && !answer.working().contains(flight.id)) {
                resend(flight, exchange -> channel.mayRepeat(exchange.call));
                if (!flight.isEmpty()) {
                    doubtful.add(flight);
                }
            }
        }
        return doubtful;
    }

    /** Taking a batch back out of the map proves that no job has claimed it, and that none can. */
    private void withdraw(InFlightBatch flight) {
        channel.requests
                .removeAsync(flight.claimKey)
                .thenAcceptAsync(
                        unclaimed -> {
                            if (unclaimed != null) {
                                resend(flight, exchange -> true);
                            }
                        },
                        Runnable::run);
    }

    private synchronized void resend(InFlightBatch flight, Predicate<Exchange> which) {
        List<Exchange> lost = new ArrayList<>();
        flight.moveTo(lost, which);
        requeue(lost);
        settle(flight);
    }

    private void requeue(List<Exchange> exchanges) {
        exchanges.forEach(queue::addFirst);
    }

    private void remove(Predicate<Exchange> which, List<Exchange> removed) {
        queue.removeIf(exchange -> which.test(exchange) && removed.add(exchange));
        for (InFlightBatch flight : List.copyOf(flights.values())) {
            flight.moveTo(removed, which);
            if (flight.isEmpty()) {
                settle(flight);
            }
        }
    }

    /** Lets the next batch leave, and forgets the flight once it is empty. */
    private void settle(InFlightBatch flight) {
        if (awaited == flight) {
            awaited = null;
        }
        if (flight.isEmpty()) {
            flights.remove(flight.id);
        }
    }
}
