package dev.jetlane.cli.server;

import dev.jetlane.cli.logs.Logs;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of one server process. They start side by side, and close in the reverse of the order in which they were
 * named, when {@link #stop} is called or as soon as one fails to start.
 */
final class Lifetime {
    private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(40);
    private static final Duration TIME_TO_ABANDON = Duration.ofSeconds(3);

    /** Opens the parts, waits for them and says so. It is interrupted if the process stops first. */
    interface Startup {
        void run(Lifetime lifetime) throws Exception;
    }

    private record Part(String name, Thread starter, CompletableFuture<? extends AutoCloseable> started) {}

    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private final Deque<Part> parts = new ArrayDeque<>();

    /** Runs until one of the signals comes. A second Ctrl-C ends the process at once. */
    static void runUntil(List<String> signals, Startup startup) {
        Logs.configure();
        var lifetime = new Lifetime();
        for (String signal : signals) {
            Signals.on(signal, () -> {
                if (!lifetime.stop() && signal.equals("INT")) {
                    Runtime.getRuntime().halt(130);
                }
            });
        }
        lifetime.run(startup);
    }

    static void runUntilSignal(Startup startup) {
        runUntil(List.of("TERM", "INT", "HUP"), startup);
    }

    /** Returns when all is closed, or throws what kept a part from starting or closing. */
    void run(Startup startup) {
        Thread starter = daemon("jetlane-startup", () -> {
            try {
                startup.run(this);
            } catch (Throwable failure) {
                ended.completeExceptionally(failure);
            }
        });
        boolean failed = ended.handle((nothing, failure) -> failure != null).join();
        starter.interrupt();
        if (!failed) {
            LOG.info("Stopping");
        }
        List<String> stuck = closeAll();
        ended.join();
        if (!stuck.isEmpty()) {
            throw new Failure("Did not stop cleanly: " + String.join(", ", stuck));
        }
    }

    /** Returns false if it is stopping already. */
    boolean stop() {
        return ended.complete(null);
    }

    /** Starts a part on a thread of its own. */
    @SuppressWarnings("FutureReturnValueIgnored") // Only the side effect on 'ended' matters.
    synchronized <T extends AutoCloseable> CompletableFuture<T> open(String name, Callable<T> starter) {
        if (ended.isDone()) {
            throw new CancellationException();
        }
        var started = new CompletableFuture<T>();
        parts.push(new Part(name, daemon("jetlane-start-" + name, () -> complete(started, starter)), started));
        started.whenComplete((part, failure) -> {
            if (failure != null) {
                ended.completeExceptionally(failure);
            }
        });
        return started;
    }

    private synchronized List<Part> newestFirst() {
        return List.copyOf(parts);
    }

    /** Returns the parts that would not close. One that hangs does not keep those below it from closing. */
    private List<String> closeAll() {
        var stuck = new ArrayList<String>();
        for (Part part : newestFirst()) {
            if (!part.started().isDone()) {
                part.starter().interrupt();
            }
            AutoCloseable open = part.started()
                    .<@Nullable AutoCloseable>handle((value, neverOpened) -> value)
                    .completeOnTimeout(null, TIME_TO_ABANDON.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            if (open != null && !close(part.name(), open)) {
                stuck.add(part.name());
            }
        }
        return stuck;
    }

    private static boolean close(String name, AutoCloseable part) {
        var closed = new CompletableFuture<Boolean>();
        daemon(
                "jetlane-stop-" + name,
                () -> complete(closed, () -> {
                    part.close();
                    return true;
                }));
        try {
            return closed.orTimeout(TIME_TO_CLOSE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            LOG.warn("The {} did not close: {}", name, String.valueOf(e.getCause()));
            return false;
        }
    }

    private static <T> void complete(CompletableFuture<T> result, Callable<T> work) {
        try {
            result.complete(work.call());
        } catch (Throwable failure) {
            result.completeExceptionally(failure);
        }
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = Daemons.named(name).newThread(work);
        thread.start();
        return thread;
    }
}
