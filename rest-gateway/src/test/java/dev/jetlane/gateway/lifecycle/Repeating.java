package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** Repeats a step on a thread of its own, with a pause between, until it is closed or has run 20,000 times. */
final class Repeating implements AutoCloseable {
    private static final long MOST = 20_000;

    private final AtomicLong done = new AtomicLong();
    private final FutureTask<Boolean> task;
    private volatile boolean closed;

    Repeating(Duration pause, Runnable step) {
        task = new FutureTask<>(() -> repeat(pause, step), true);
        new Thread(task, "repeating").start();
    }

    long done() {
        return done.get();
    }

    /** Also returns when a step has failed, which closing then throws. */
    void awaitMore(long steps) {
        long goal = done() + steps;
        eventually(() -> assertThat(done() >= goal || task.isDone())
                .as("%d more steps", steps)
                .isTrue());
    }

    /** Waits for the running step, and throws what any step threw. */
    @Override
    public void close() {
        closed = true;
        Waiting.result(task, Duration.ofMinutes(2), "A repeated step");
    }

    private void repeat(Duration pause, Runnable step) {
        while (!closed && done() < MOST) {
            step.run();
            done.incrementAndGet();
            Waiting.pause(pause);
        }
    }
}
