package dev.jetlane.api.spec;

import java.time.Duration;
import java.time.ZoneId;

/** How a window cuts time into slices. */
public sealed interface WindowShape {
    /** Throws {@link IllegalArgumentException}, with the remedy, for a shape that cannot work. */
    default void check(String window) {}

    /** Slices of one size that start at every multiple of the step. */
    record Sliding(Duration size, Duration step) implements WindowShape {
        /** An event is added to every slice that covers it, so the overlap bounds the work per event. */
        private static final int MAX_OVERLAP = 1000;

        @Override
        public void check(String window) {
            if (step.toMillis() < 1 || step.compareTo(size) > 0) {
                throw new IllegalArgumentException(
                        "Window '%s' has size %s and step %s; call tumbling or sliding, with a step from 1 ms to the size"
                                .formatted(window, size, step));
            }
            if (size.dividedBy(step) > MAX_OVERLAP) {
                throw new IllegalArgumentException(
                        "Window '%s' overlaps more than %d times; use a larger step".formatted(window, MAX_OVERLAP));
            }
        }
    }

    /** The calendar days of a zone. */
    record Daily(ZoneId zone) implements WindowShape {}
}
