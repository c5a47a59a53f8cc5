package dev.jetlane.engine.shard;

import dev.jetlane.engine.event.SourceRecord;

/** A record that a shard gave up on. One with no place in a partition stands for a result that was never made. */
public record Letter(SourceRecord source, String reason) {
    public static final int NO_PARTITION = -1;
}
