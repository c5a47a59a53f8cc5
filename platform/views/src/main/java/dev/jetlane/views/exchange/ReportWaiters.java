package dev.jetlane.views.exchange;

import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.threads.Daemons;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Completes futures as a view's checkpoint comes to meet conditions. One poll serves all who wait. Thread-safe. */
public final class ReportWaiters {
    private static final Duration POLL = Duration.ofMillis(3);
    private static final ExecutorService POLLERS = Executors.newCachedThreadPool(Daemons.named("jetlane-await"));

    private final ViewExchange exchange;
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean polling = new AtomicBoolean();

    private record Waiter(Predicate<Checkpoint> condition, CompletableFuture<Void> done) {}

    public ReportWaiters(ViewExchange exchange) {
        this.exchange = exchange;
    }

    /** Never blocks, and nor may the condition. The result fails with a {@link TimeoutException} after the timeout. */
    public CompletableFuture<Void> await(Predicate<Checkpoint> condition, Duration timeout) {
        var waiter =
                new Waiter(condition, new CompletableFuture<Void>().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS));
        waiters.add(waiter);
        if (polling.compareAndSet(false, true)) {
            POLLERS.execute(this::poll);
        }
        return waiter.done();
    }

    private void poll() {
        do {
            Optional<Checkpoint> reached = reached();
            waiters.removeIf(waiter -> waiter.done().isDone()
                    || (reached.filter(waiter.condition()).isPresent()
                            && waiter.done().complete(null)));
            if (!waiters.isEmpty()) {
                Waiting.pause(POLL);
            }
            polling.set(false);
        } while (!waiters.isEmpty() && polling.compareAndSet(false, true));
    }

    private Optional<Checkpoint> reached() {
        try {
            return exchange.report().checkpoint();
        } catch (RuntimeException clusterAway) {
            // Those who wait have deadlines.
            return Optional.empty();
        }
    }
}
