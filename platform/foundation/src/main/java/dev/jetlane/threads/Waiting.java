package dev.jetlane.threads;

import dev.jetlane.refusal.Refused;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for conditions that nothing announces. An interrupt ends each wait with {@link Refused}. */
public final class Waiting {
    public static final Duration STEP = Duration.ofMillis(25);

    private Waiting() {}

    /** Returns false after the timeout. */
    public static boolean until(BooleanSupplier condition, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            pause(STEP);
        }
        return true;
    }

    /** Does the work again while it is refused for a cause that passes. After the timeout, that refusal is thrown. */
    public static <T> T retrying(Predicate<Refused> passes, Duration timeout, Supplier<T> work) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            try {
                return work.get();
            } catch (Refused e) {
                if (!passes.test(e) || System.nanoTime() - deadline >= 0) {
                    throw e;
                }
            }
            pause(STEP);
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Whether the work has ended, well or not, within the time. It goes on where it has not. */
    public static boolean isDoneWithin(Future<?> work, Duration time) {
        try {
            work.get(time.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (ExecutionException | TimeoutException e) {
            return work.isDone();
        }
    }

    /** The result, or the failure as it was thrown. Cancels the work after the timeout, and says what took too long. */
    public static <T> T result(Future<T> work, Duration timeout, String what) {
        try {
            return work.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (TimeoutException e) {
            work.cancel(true);
            throw Refused.timedOut("%s took more than %d s", what, timeout.toSeconds());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw e.getCause() instanceof TimeoutException
                    ? Refused.timedOut("%s took too long", what)
                    : Refused.unavailable("%s failed: %s", what, e.getCause());
        }
    }

    private static Refused interrupted() {
        Thread.currentThread().interrupt();
        return Refused.unavailable("This process is stopping");
    }
}
