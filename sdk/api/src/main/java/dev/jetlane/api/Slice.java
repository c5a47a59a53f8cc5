package dev.jetlane.api;

import java.time.Instant;

/** One key's window, from {@code start} inclusive to {@code end} exclusive. */
public record Slice(String key, Instant start, Instant end) {}
