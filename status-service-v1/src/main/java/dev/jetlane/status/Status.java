package dev.jetlane.status;

import dev.jetlane.telemetry.rows.Summary;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The answer: a summary with its age, so that a dead sensor does not pass for a healthy one. */
record Status(
        String serialNum,
        long eventTime,
        long eventCount,
        double bitTemp,
        double averageBitTemp10s,
        double maxBitTemp10s,
        @Nullable Double averageBitRPM10s,
        long ageSeconds,
        boolean stale) {
    static Status of(Summary summary, Instant now) {
        return new Status(
                summary.serialNum(),
                summary.eventTime(),
                summary.eventCount(),
                summary.bitTemp(),
                summary.averageBitTemp10s(),
                summary.maxBitTemp10s(),
                summary.averageBitRPM10s(),
                summary.ageSecondsAt(now),
                summary.staleAt(now));
    }
}
