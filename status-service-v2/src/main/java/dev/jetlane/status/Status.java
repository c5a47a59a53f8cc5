package dev.jetlane.status;

import dev.jetlane.telemetry.rows.Profile;
import dev.jetlane.telemetry.rows.Summary;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The answer: every field of the first version's, and a colour. */
record Status(
        String serialNum,
        long eventTime,
        long eventCount,
        double bitTemp,
        double averageBitTemp10s,
        double maxBitTemp10s,
        @Nullable Double averageBitRPM10s,
        long ageSeconds,
        boolean stale,
        String status) {
    static Status of(Summary summary, @Nullable Profile profile, Instant now) {
        return new Status(
                summary.serialNum(),
                summary.eventTime(),
                summary.eventCount(),
                summary.bitTemp(),
                summary.averageBitTemp10s(),
                summary.maxBitTemp10s(),
                summary.averageBitRPM10s(),
                summary.ageSecondsAt(now),
                summary.staleAt(now),
                colour(summary.averageBitTemp10s(), profile));
    }

    private static String colour(double averageTemp, @Nullable Profile profile) {
        if (profile == null) {
            return "unknown";
        }
        if (averageTemp >= profile.criticalTemp()) {
            return "red";
        }
        return averageTemp >= profile.warningTemp() ? "orange" : "green";
    }
}
