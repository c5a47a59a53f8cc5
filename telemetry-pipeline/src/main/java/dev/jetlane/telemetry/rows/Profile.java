package dev.jetlane.telemetry.rows;

import org.jspecify.annotations.Nullable;

/** What a machine is, and how hot its bit may run. */
public record Profile(
        String serialNum,
        @Nullable String manufacturer,
        @Nullable String location,
        double warningTemp,
        double criticalTemp) {}
