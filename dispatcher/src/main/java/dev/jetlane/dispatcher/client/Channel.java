package dev.jetlane.dispatcher.client;

import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.dispatcher.directory.Latencies;
import dev.jetlane.dispatcher.directory.VersionStats;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** The way to one version. It bounds and counts what is in flight, so one version's trouble costs the others nothing. */
abstract sealed class Channel permits BatchChannel, PlainChannel {
    static final int MAX_CALLS = 4096;
    static final int MAX_BYTES = 32 << 20;
    static final int MAX_COPIES = 256;

    final VersionId id;
    final MapTransport transport;

    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger copies = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final AtomicLong shed = new AtomicLong();
    private final AtomicLong totalNanos = new AtomicLong();
    private final AtomicLongArray latencies = new AtomicLongArray(Latencies.BUCKETS);
    private volatile boolean retired;

    Channel(VersionId id, MapTransport transport) {
        this.id = id;
        this.transport = transport;
    }

    /** Whether the version has ever shown that it can take traffic. */
    abstract boolean isProven();

    /** Whether it does so now. */
    abstract boolean isAnswering();

    /** Called several times a second, to meet deadlines. Must not block. */
    abstract void tick(long now);

    /** Fails what is still in flight, and lets go of the channel's keys. */
    abstract void close();

    abstract void transmit(Exchange exchange);

    /** Sees the exchange to its end, or returns false where the channel was retired and the caller must route again. */
    final boolean send(Exchange exchange) {
        // Counted before the check, so that whoever retired the channel and then sees none in flight is right.
        int calls = inFlight.incrementAndGet();
        if (retired) {
            inFlight.decrementAndGet();
            return false;
        }
        long held = exchange.call.body().length == 0 ? 0 : bytes.addAndGet(exchange.call.body().length);
        int copied = exchange.copy ? copies.incrementAndGet() : 0;
        if (calls > MAX_CALLS || held > MAX_BYTES || copied > MAX_COPIES) {
            shed(exchange, Reply.failure(503, id.version(), "Service " + id + " is overloaded"));
        } else {
            transmit(exchange);
        }
        return true;
    }

    final void finish(Exchange exchange, Reply reply) {
        if (!exchange.copy) {
            long nanos = System.nanoTime() - exchange.started;
            latencies.incrementAndGet(Latencies.bucketOf(nanos));
            totalNanos.addAndGet(nanos);
            if (reply.status() >= 500) {
                errors.incrementAndGet();
            }
        }
        release(exchange, reply);
    }

    /** Finishes an exchange that was refused because of overload. */
    final void shed(Exchange exchange, Reply reply) {
        if (!exchange.copy) {
            shed.incrementAndGet();
        }
        release(exchange, reply);
    }

    /** Finishes an exchange that got no answer in time. */
    final void expire(Exchange exchange) {
        Reply reply = exchange.unavailable;
        if (!exchange.sent) {
            reply = notAnswering();
        } else if (reply == null) {
            String outcome = exchange.call.method() == Call.Method.GET ? "" : ", so the outcome is unknown";
            reply = Reply.failure(504, id.version(), "Service " + id + " did not answer in time" + outcome);
        }
        finish(exchange, reply);
    }

    final Reply notAnswering() {
        return Reply.failure(503, id.version(), "Service " + id + " is not answering");
    }

    final boolean isOverdue(Exchange exchange, long now) {
        return now - exchange.started >= transport.timeoutNanos();
    }

    final void retire() {
        retired = true;
    }

    final boolean isDrained() {
        return retired && inFlight.get() == 0;
    }

    final VersionStats stats() {
        long failed = errors.get();
        long[] counts = new long[Latencies.BUCKETS];
        Arrays.setAll(counts, latencies::get);
        var seen = new Latencies(counts, totalNanos.get());
        return new VersionStats(id, isAnswering(), inFlight.get(), seen.count(), failed, shed.get(), seen);
    }

    private void release(Exchange exchange, Reply reply) {
        if (exchange.call.body().length > 0) {
            bytes.addAndGet(-exchange.call.body().length);
        }
        if (exchange.copy) {
            copies.decrementAndGet();
        }
        inFlight.decrementAndGet();
        exchange.reply.complete(reply);
    }
}
