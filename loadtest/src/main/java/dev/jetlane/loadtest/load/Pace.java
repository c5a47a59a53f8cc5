package dev.jetlane.loadtest.load;

import dev.jetlane.loadtest.stack.Unchecked;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** Runs a step at a steady rate on a thread of its own, until it is closed or half an hour has passed. */
public final class Pace implements AutoCloseable {
    private static final Duration LONGEST = Duration.ofMinutes(30);

    /** After a longer hold-up the missed steps are dropped, rather than made up in one burst. */
    private static final long MOST_BEHIND_NANOS = Duration.ofMillis(500).toNanos();

    private final FutureTask<Boolean> task;
    private volatile boolean closed;

    /** The step is given its number, from 0. */
    public Pace(String name, int perSecond, LongConsumer step) {
        task = new FutureTask<>(() -> repeat(TimeUnit.SECONDS.toNanos(1) / perSecond, step), true);
        var thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }

    private void repeat(long intervalNanos, LongConsumer step) {
        long due = System.nanoTime();
        long end = due + LONGEST.toNanos();
        for (long number = 0; !closed && due < end; number++) {
            step.accept(number);
            due = Math.max(due + intervalNanos, System.nanoTime() - MOST_BEHIND_NANOS);
            LockSupport.parkNanos(due - System.nanoTime());
        }
    }

    /** Waits for the running step, and throws what any step threw. */
    @Override
    public void close() {
        closed = true;
        Unchecked.run(task::get);
    }
}
