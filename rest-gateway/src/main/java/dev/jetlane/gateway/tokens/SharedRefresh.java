package dev.jetlane.gateway.tokens;

import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a blocking look-up on a thread of its own, once for all who ask meanwhile, and with a pause between runs. Thread-safe. */
final class SharedRefresh implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final Runnable lookUp;
    private final long pauseNanos;
    private final ScheduledThreadPoolExecutor thread;
    private @Nullable CompletableFuture<Void> next;
    private long notBefore = System.nanoTime();

    SharedRefresh(String name, Duration pause, Runnable lookUp) {
        this.lookUp = lookUp;
        this.pauseNanos = pause.toNanos();
        thread = new ScheduledThreadPoolExecutor(1, Daemons.named(name), new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Ends with a run that starts after this call, or fails after a few seconds without one. */
    @SuppressWarnings("FutureReturnValueIgnored") // The run reports to the future that is returned.
    synchronized CompletableFuture<Void> ask() {
        if (next == null) {
            var result = new CompletableFuture<Void>().orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            next = result;
            thread.schedule(() -> run(result), notBefore - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        return next;
    }

    /** Asks now, and again after each period. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task ends with the thread, and nobody waits for its runs.
    void askEvery(Duration period) {
        thread.scheduleWithFixedDelay(this::ask, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void run(CompletableFuture<Void> result) {
        synchronized (this) {
            next = null;
            notBefore = System.nanoTime() + pauseNanos;
        }
        try {
            lookUp.run();
            result.complete(null);
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
    }
}
