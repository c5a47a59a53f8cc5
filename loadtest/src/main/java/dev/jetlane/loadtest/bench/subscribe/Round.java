package dev.jetlane.loadtest.bench.subscribe;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * One pass over the topic: the work that both sides do for each message, the check of its order, and the clock. The
 * clock runs from the first message to the last, or to a time limit, so joining a group or starting a job counts for
 * neither side.
 */
final class Round {
    static final String TOPIC = "work";
    static final int KEYS = 1000;
    static final int CONSUMERS = 16;
    static final String RESULT = "Round (\\d+): ([\\d.]+) messages/s, busy ([\\d.]+)";

    static final Duration LONGEST = Duration.ofSeconds(12);

    private static final int VALUE_BYTES = 100;

    private final int messages;
    private final Duration longest;
    private final AtomicIntegerArray nextOfKey = new AtomicIntegerArray(KEYS);
    private final AtomicInteger handled = new AtomicInteger();
    private final CompletableFuture<Long> startedAt = new CompletableFuture<>();
    private final LongAdder busyNanos = new LongAdder();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    Round(int messages, Duration longest) {
        this.longest = longest;
        this.messages = messages;
    }

    /** The sequence counts the key's messages from 0. */
    static byte[] value(int key, int sequence, int workMicros) {
        return ByteBuffer.allocate(VALUE_BYTES)
                .putInt(key)
                .putInt(sequence)
                .putInt(workMicros)
                .array();
    }

    void handle(byte[] value) {
        ByteBuffer fields = ByteBuffer.wrap(value);
        int key = fields.getInt();
        int sequence = fields.getInt();
        int workMicros = fields.getInt();
        if (!startedAt.isDone()) {
            startedAt.complete(System.nanoTime());
        }
        boolean inTurn = nextOfKey.get(key) == sequence;
        if (workMicros > 0) {
            work(TimeUnit.MICROSECONDS.toNanos(workMicros));
        }
        if (!inTurn || !nextOfKey.compareAndSet(key, sequence, sequence + 1)) {
            ended.completeExceptionally(
                    new AssertionError("Key %d got message %d out of turn".formatted(key, sequence)));
        } else if (handled.incrementAndGet() == messages) {
            ended.complete(true);
        }
    }

    /** Waits as a call to another system would. */
    private void work(long nanos) {
        long start = System.nanoTime();
        for (long left = nanos; left > 0; left = start + nanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        busyNanos.add(System.nanoTime() - start);
    }

    /** Waits until the last message is done or the time is up, prints the result under the label, and returns the rate. */
    double finish(String label) {
        long start = startedAt.join();
        long deadline = start + longest.toNanos();
        try {
            ended.completeOnTimeout(true, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .join();
        } catch (CompletionException wrong) {
            System.out.println(wrong.getMessage());
            // The consumers' threads would keep the process alive.
            Runtime.getRuntime().halt(1);
        }
        double nanos = (double) (System.nanoTime() - start);
        double perSecond = handled.get() * 1e9 / nanos;
        System.out.printf(
                Locale.ROOT, "%s: %.1f messages/s, busy %.4f%n", label, perSecond, busyNanos.sum() / nanos / CONSUMERS);
        return perSecond;
    }
}
