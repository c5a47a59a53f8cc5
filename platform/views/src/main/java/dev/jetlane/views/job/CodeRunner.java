package dev.jetlane.views.job;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.api.TryAgainLater;
import dev.jetlane.engine.event.Activity;
import dev.jetlane.state.JobFailure;
import dev.jetlane.threads.Daemons;
import dev.jetlane.threads.Waiting;
import dev.jetlane.views.exchange.ViewExchange;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A processor's thread for an application's code, and all that the processor has opened. Code that does not return is
 * reported with its stack, and is given up when the processor closes. Thread-safe.
 */
final class CodeRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CodeRunner.class);
    private static final int STUCK_SECONDS = 10;
    private static final int MAX_FRAMES = 12;
    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, Daemons.named("jetlane-view-timer"));
    private static final ExecutorService CHORES = Executors.newCachedThreadPool(Daemons.named("jetlane-view-chore"));

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private final Activity activity = new Activity();
    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();
    private final ViewExchange exchange;
    private final ThreadPoolExecutor executor;
    private volatile @Nullable Thread thread;
    private volatile boolean closed;
    private volatile boolean waited;
    private Activity.@Nullable Sample lastSample;
    private int stillFor;

    CodeRunner(String name, ViewExchange exchange) {
        this.exchange = exchange;
        this.executor = oneThread(name);
        var watching = TIMER.scheduleWithFixedDelay(this::watch, 1, 1, TimeUnit.SECONDS);
        keep(() -> watching.cancel(false));
    }

    /** Runs tasks in order, and has no thread while there are none. */
    static ThreadPoolExecutor oneThread(String name) {
        return new ThreadPoolExecutor(
                0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("jetlane " + name));
    }

    Activity activity() {
        return activity;
    }

    /** The result fails only with a {@link JobFailure}. */
    <T> CompletableFuture<T> submit(Callable<T> task) {
        var result = new CompletableFuture<T>();
        executor.execute(() -> {
            thread = Thread.currentThread();
            try {
                result.complete(task.call());
            } catch (Throwable e) {
                result.completeExceptionally(new JobFailure(e));
            }
        });
        return result;
    }

    /** Throws the failure of a task that was submitted, once it has one. */
    static void throwFailure(CompletableFuture<?> task) {
        if (task.isCompletedExceptionally()) {
            throw (JobFailure) task.handle((done, failure) -> failure).join();
        }
    }

    /** Runs work that may block or fail, now and then, on a thread that all views share. */
    void repeat(Duration period, Runnable chore) {
        var busy = new AtomicBoolean();
        Runnable once = () -> {
            try {
                chore.run();
            } catch (RuntimeException e) {
                LOG.debug("A chore failed, and will be tried again", e);
            } finally {
                busy.set(false);
            }
        };
        var repeating = TIMER.scheduleWithFixedDelay(
                () -> {
                    if (busy.compareAndSet(false, true)) {
                        CHORES.execute(once);
                    }
                },
                period.toMillis(),
                period.toMillis(),
                TimeUnit.MILLISECONDS);
        keep(() -> repeating.cancel(false));
    }

    /** Closes the resource with this, the newest first; at once where this is closed already. */
    @CanIgnoreReturnValue
    <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        if (closed) {
            closeKept();
        }
        return resource;
    }

    /** Shows why the code cannot go on, and returns when it may try again. */
    void await(TryAgainLater why) {
        waited = true;
        exchange.awaitOutside(why);
    }

    private void watch() {
        Activity.Sample sample = activity.sample().orElse(null);
        stillFor = sample != null && sample.equals(lastSample) && !waited ? stillFor + 1 : 0;
        waited = false;
        lastSample = sample;
        Thread running = thread;
        if (sample != null && running != null && stillFor >= STUCK_SECONDS) {
            String stack = Stream.of(running.getStackTrace())
                    .takeWhile(frame -> !frame.getClassName().startsWith("dev.jetlane.engine."))
                    .limit(MAX_FRAMES)
                    .map(frame -> "\n    at " + frame)
                    .collect(Collectors.joining());
            String problem = "Its code has not returned for %d s, on %s%s".formatted(stillFor, sample.subject(), stack);
            if (stillFor == STUCK_SECONDS) {
                LOG.error("{}: {}", running.getName(), problem);
            }
            exchange.problem(problem);
        }
    }

    @Override
    public void close() {
        closed = true;
        activity.cancel();
        executor.shutdownNow();
        // Classes cannot be loaded from a jar that has been let go, so the code gets a moment to end first.
        boolean ended = Waiting.until(executor::isTerminated, GRACE);
        closeKept();
        Thread running = thread;
        if (!ended && running != null && activity.sample().isPresent()) {
            stop(running);
        }
    }

    /** Nothing that the thread has touched is used again, and a loop that ignores interrupts would take a core for good. */
    @SuppressWarnings({"deprecation", "removal"})
    private static void stop(Thread stuck) {
        try {
            stuck.stop();
        } catch (UnsupportedOperationException | NoSuchMethodError sinceJava20) {
            LOG.warn(
                    "The thread '{}' cannot be stopped, and runs until its code returns or this member restarts",
                    stuck.getName());
        }
    }

    private void closeKept() {
        for (AutoCloseable resource = open.poll(); resource != null; resource = open.poll()) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.debug("Could not close {}", resource, e);
            }
        }
    }
}
