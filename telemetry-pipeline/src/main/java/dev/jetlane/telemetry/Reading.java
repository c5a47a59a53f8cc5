package dev.jetlane.telemetry;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One event of a machine. The temperature is a primitive, so an event without one is a dead letter and not a zero. */
public record Reading(
        String serialNum,
        Instant eventTime,
        double bitTemp,
        @Nullable Double bitRPM) {}
