package dev.jetlane.loadtest.bench.subscribe;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * One pass over the topic: the work that both sides do for each message, the check of its order, and the clock. The
 * clock runs from the first message to the last, so joining a group or starting a job counts for neither side.
 */
final class Round {
    static final String TOPIC = "work";
    static final int KEYS = 1000;
    static final int CONSUMERS = 16;
    static final String RESULT = "Round (\\d+): ([\\d.]+) messages/s, busy ([\\d.]+)";

    private static final int VALUE_BYTES = 100;

    private final int messages;
    private final AtomicIntegerArray nextOfKey = new AtomicIntegerArray(KEYS);
    private final AtomicInteger handled = new AtomicInteger();
    private final AtomicLong startedAt = new AtomicLong();
    private final LongAdder busyNanos = new LongAdder();
    private final CompletableFuture<Long> endedAt = new CompletableFuture<>();

    Round(int messages) {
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
        if (startedAt.get() == 0) {
            startedAt.compareAndSet(0, System.nanoTime());
        }
        boolean inTurn = nextOfKey.get(key) == sequence;
        if (workMicros > 0) {
            work(TimeUnit.MICROSECONDS.toNanos(workMicros));
        }
        if (!inTurn || !nextOfKey.compareAndSet(key, sequence, sequence + 1)) {
            endedAt.completeExceptionally(
                    new AssertionError("Key %d got message %d out of turn".formatted(key, sequence)));
        } else if (handled.incrementAndGet() == messages) {
            endedAt.complete(System.nanoTime());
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

    /** Waits for the last message, and prints a line that {@link #RESULT} matches. A wrong order ends the process. */
    void finish(int number) {
        long end = endedAt.exceptionally(wrong -> {
                    System.out.println(wrong.getMessage());
                    Runtime.getRuntime().halt(1);
                    return 0L;
                })
                .join();
        double nanos = (double) (end - startedAt.get());
        System.out.printf(
                Locale.ROOT,
                "Round %d: %.1f messages/s, busy %.4f%n",
                number,
                messages * 1e9 / nanos,
                busyNanos.sum() / nanos / CONSUMERS);
    }
}
