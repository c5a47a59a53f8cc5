package dev.jetlane.api.spec;

import java.time.Duration;
import java.time.ZoneId;

/** How a window cuts time into slices. */
public sealed interface WindowShape {
    /** Text that is equal for shapes that give the same slices. It is stored, so it must not change. */
    String id();

    /** Throws {@link IllegalArgumentException}, with the remedy, for a shape that cannot work. */
    default void check(String window) {}

    /** Slices of one size that start at every multiple of the step. */
    record Sliding(Duration size, Duration step) implements WindowShape {
        /** An event is added to every slice that covers it, so the overlap bounds the work per event. */
        private static final int MAX_OVERLAP = 1000;

        @Override
        public String id() {
            return "sliding " + size.toMillis() + " " + step.toMillis();
        }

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
    record Daily(ZoneId zone) implements WindowShape {
        @Override
        public String id() {
            return "daily " + zone.normalized().getId();
        }
    }

    /** Runs of one key's events that are less than the gap apart. */
    record Gapped(Duration gap) implements WindowShape {
        private static final Duration MAX_GAP = Duration.ofDays(366);

        @Override
        public String id() {
            return "session " + gap.toMillis();
        }

        @Override
        public void check(String window) {
            if (gap.compareTo(Duration.ofMillis(1)) < 0 || gap.compareTo(MAX_GAP) > 0) {
                throw new IllegalArgumentException(
                        "Window '%s' has the gap %s; give session a gap from 1 ms to 366 days".formatted(window, gap));
            }
        }
    }
}
