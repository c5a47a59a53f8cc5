package dev.jetlane.loadtest.stack;

import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits on conditions. A condition that throws a {@link RuntimeException} counts as not yet met. */
public final class Wait {
    /** Long enough for anything that should happen, on a machine that is busy with other work. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final long FIRST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 100;

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) {
        until(what, PATIENCE, condition);
    }

    public static void until(String what, Duration limit, BooleanSupplier condition) {
        forValue(what, limit, () -> condition.getAsBoolean() ? Optional.of(true) : Optional.empty());
    }

    /** At the limit it throws an {@link AssertionError}, caused by what the last attempt threw. */
    public static <T> T forValue(String what, Duration limit, Supplier<Optional<T>> attempt) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            RuntimeException problem = null;
            try {
                Optional<T> value = attempt.get();
                if (value.isPresent()) {
                    return value.get();
                }
            } catch (RuntimeException e) {
                problem = e;
            }
            if (System.nanoTime() > deadline) {
                String last = problem == null ? "" : ": " + problem.getMessage();
                throw new AssertionError("Waited %d s for %s%s".formatted(limit.toSeconds(), what, last), problem);
            }
            pass(Duration.ofMillis(pause));
        }
    }

    /** Lets time pass where that is itself the point, as with the length of an outage. */
    public static void pass(Duration time) {
        Waiting.pause(time);
    }
}
