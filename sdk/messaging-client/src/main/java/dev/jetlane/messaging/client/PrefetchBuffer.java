package dev.jetlane.messaging.client;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a {@link Worker} holds, between the thread that handles them and the one that talks to the
 * subscription. It holds enough work to cover a few calls, from a tenth of a second to a second, so slow handlers take
 * one message at a time and leave the rest to other consumers.
 */
final class PrefetchBuffer {
    private static final long LEAST_AHEAD_NANOS = TimeUnit.MILLISECONDS.toNanos(120);
    private static final long MOST_AHEAD_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long REPORT_WITHIN_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** A handler call this long gives back what was fetched ahead, while that still costs no attempt. */
    private static final long STUCK_NANOS = 2 * MOST_AHEAD_NANOS;

    private static final int MAX_QUEUED_BYTES = 8 << 20;
    /** A handler that takes longer than this many leases counts as hung, and its message goes to another consumer. */
    private static final int MAX_LEASES_PER_MESSAGE = 10;

    private final ArrayDeque<Message> queue = new ArrayDeque<>();
    private final List<String> acks = new ArrayList<>();
    private final Map<String, String> nacks = new LinkedHashMap<>();
    private final List<String> releases = new ArrayList<>();
    /** Order keys whose messages were given back since the last call. The answer under way may hold later ones. */
    private final Set<String> brokenKeys = new HashSet<>();

    private @Nullable Message current;
    private long startedAt;
    private long nanosPerMessage = MOST_AHEAD_NANOS;
    /** The slowest of the recent calls, less any wait for messages. */
    private long roundTripNanos;

    private long handled;
    private long calledAt = System.nanoTime();
    /** No lease in the buffer started before this. */
    private long leasedAt = calledAt;

    private long leaseNanos = Long.MAX_VALUE;
    private long queuedBytes;
    private boolean renewing;
    private Mode mode = Mode.SHARED;
    private boolean stopped;

    /** Waits for a message to handle; null once stopped. */
    synchronized @Nullable Message next() {
        while (!stopped) {
            startedAt = System.nanoTime();
            if (queue.isEmpty()) {
                pause(Long.MAX_VALUE);
            } else if (startedAt - leasedAt >= leaseNanos) {
                // Other consumers may have them by now.
                queue.forEach(this::breakKey);
                release(message -> true);
            } else {
                current = queue.remove();
                queuedBytes -= bytes(current);
                return current;
            }
        }
        return null;
    }

    synchronized void succeeded() {
        finish().ifPresent(message -> acks.add(message.id()));
    }

    synchronized void failed(String reason) {
        finish().ifPresent(message -> {
            nacks.put(message.id(), reason);
            breakKey(message);
            release(this::hasBrokenKey);
        });
    }

    private Optional<Message> finish() {
        Optional<Message> finished = Optional.ofNullable(current);
        current = null;
        nanosPerMessage += (System.nanoTime() - startedAt - nanosPerMessage) / Math.min(++handled, 32);
        if (stopped || isLow() || !hasNews()) {
            notifyAll();
        }
        return finished;
    }

    /** Waits until there is something to ask for or to report. The last call, after a stop, leaves. */
    synchronized SubscriptionCall nextCall(String consumer) {
        for (long wait = nanosUntilCall(); wait > 0; wait = nanosUntilCall()) {
            pause(wait);
        }
        calledAt = System.nanoTime();
        boolean stuck = nanosUntilStuck(calledAt) <= 0;
        if (stuck) {
            release(message -> true);
        }
        renewing = size() == 0 || nanosUntilRenewal(calledAt) <= 0;
        List<String> extensions = renewing
                ? Stream.concat(Stream.ofNullable(current), queue.stream())
                        .map(Message::id)
                        .toList()
                : List.of();
        var settlement = new SubscriptionCall.Settlement(acks, nacks, releases, extensions);
        acks.clear();
        nacks.clear();
        releases.clear();
        brokenKeys.clear();
        if (stopped && current == null) {
            return SubscriptionCall.leave(consumer, settlement);
        }
        int room = stopped || stuck || queuedBytes > MAX_QUEUED_BYTES ? 0 : target() - size();
        return SubscriptionCall.exchange(
                consumer,
                settlement,
                new SubscriptionCall.Demand(room, size() == 0 ? SubscriptionCall.MAX_WAIT_MILLIS : 0, true));
    }

    private long nanosUntilCall() {
        if (stopped ? current == null : size() == 0 || (hasNews() && isLow())) {
            return 0;
        }
        long now = System.nanoTime();
        long due = hasNews() ? REPORT_WITHIN_NANOS - (now - calledAt) : nanosUntilRenewal(now);
        return queue.isEmpty() ? due : Math.min(due, nanosUntilStuck(now));
    }

    private long nanosUntilStuck(long now) {
        return Math.min(STUCK_NANOS, leaseNanos) - (current == null ? 0 : now - startedAt);
    }

    private long nanosUntilRenewal(long now) {
        boolean hung = current != null && (now - startedAt) / MAX_LEASES_PER_MESSAGE > leaseNanos;
        return hung ? Long.MAX_VALUE : leaseNanos / 3 - (now - leasedAt);
    }

    /** Takes in the answer to the last call. Leases count from when that was sent, which is the safe side. */
    synchronized void answered(SubscriptionAnswer answer, long sentAt) {
        leaseNanos = TimeUnit.MILLISECONDS.toNanos(answer.leaseMillis());
        mode = answer.mode();
        long servedAt = sentAt + TimeUnit.MILLISECONDS.toNanos(answer.waitedMillis());
        roundTripNanos = Math.max(System.nanoTime() - servedAt, roundTripNanos * 7 / 8);
        if (renewing) {
            leasedAt = servedAt;
        }
        for (Message message : answer.messages()) {
            queue.add(message);
            queuedBytes += bytes(message);
        }
        if (!answer.stale().isEmpty() || !brokenKeys.isEmpty()) {
            var stale = new HashSet<>(answer.stale());
            release(message -> stale.contains(message.id()) || hasBrokenKey(message));
        }
        notifyAll();
    }

    /** Keeps the outcomes of a call that was given up, for the last one. */
    synchronized void unanswered(SubscriptionCall call) {
        acks.addAll(call.settlement().acks());
        nacks.putAll(call.settlement().nacks());
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    private void release(Predicate<Message> unwanted) {
        queue.stream().filter(unwanted).forEach(message -> releases.add(message.id()));
        queue.removeIf(unwanted);
        queuedBytes = queue.stream().mapToLong(PrefetchBuffer::bytes).sum();
        notifyAll();
    }

    private void breakKey(Message message) {
        orderKeyOf(message).ifPresent(brokenKeys::add);
    }

    private boolean hasBrokenKey(Message message) {
        return orderKeyOf(message).filter(brokenKeys::contains).isPresent();
    }

    /** Starts small, since one quick message says little about the next. */
    private int target() {
        long ahead = Math.max(LEAST_AHEAD_NANOS, Math.min(3 * roundTripNanos, MOST_AHEAD_NANOS));
        long affordable = Math.min(ahead / Math.max(1, nanosPerMessage), 1 + 16 * handled);
        return (int) Math.max(1, Math.min(affordable, SubscriptionCall.MAX_MESSAGES));
    }

    private boolean isLow() {
        return size() <= target() * 2 / 3;
    }

    private boolean hasNews() {
        return !acks.isEmpty() || !nacks.isEmpty() || !releases.isEmpty();
    }

    private int size() {
        return queue.size() + (current == null ? 0 : 1);
    }

    private void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException e) {
            // Only a stop ends a worker; a handler may have left its thread's flag set.
        }
    }

    /** What the messages that must keep their order have in common. Latin-1 keeps any two byte strings different. */
    private Optional<String> orderKeyOf(Message message) {
        if (mode.hasOneActiveConsumer()) {
            return Optional.of(String.valueOf(message.partition()));
        }
        return Optional.ofNullable(message.keyBytes())
                .filter(key -> mode.keepsKeyOrder())
                .map(key -> new String(key, StandardCharsets.ISO_8859_1));
    }

    private static int bytes(Message message) {
        byte[] value = message.valueBytes();
        return value == null ? 0 : value.length;
    }
}
