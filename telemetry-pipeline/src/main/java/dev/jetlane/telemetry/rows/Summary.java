package dev.jetlane.telemetry.rows;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A machine's newest reading, and figures over the ten whole seconds that end with that reading's second.
 *
 * @param eventTime epoch milliseconds
 * @param eventCount every reading so far, however old
 * @param averageBitRPM10s null where no reading of those seconds had a speed
 */
public record Summary(
        String serialNum,
        long eventTime,
        long eventCount,
        double bitTemp,
        double averageBitTemp10s,
        double maxBitTemp10s,
        @Nullable Double averageBitRPM10s) {
    private static final long STALE_AFTER_MILLIS = 60_000;

    /** Whole seconds since the newest reading; 0 where the machine's clock is ahead. */
    public long ageSecondsAt(Instant now) {
        return Math.max(0, now.toEpochMilli() - eventTime) / 1000;
    }

    /** Whether the machine has been silent for over a minute. */
    public boolean staleAt(Instant now) {
        return now.toEpochMilli() - eventTime > STALE_AFTER_MILLIS;
    }
}
