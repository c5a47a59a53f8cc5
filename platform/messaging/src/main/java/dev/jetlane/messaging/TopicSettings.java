package dev.jetlane.messaging;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a topic should be like. A null leaves that setting as it is, or at its default in a new topic: four partitions,
 * every record kept for good, and no compaction.
 *
 * @param compact whether to keep only the latest record of each key: for good, unless a retention is given too
 */
public record TopicSettings(
        @Nullable Integer partitions,
        @Nullable Duration retention,
        @Nullable Boolean compact) {
    public static final TopicSettings DEFAULT = new TopicSettings(null, null, null);
    public static final int MAX_PARTITIONS = 1024;

    public TopicSettings {
        if (partitions != null && (partitions < 1 || partitions > MAX_PARTITIONS)) {
            throw new IllegalArgumentException(
                    "A topic cannot have %d partitions; use 1 to %d".formatted(partitions, MAX_PARTITIONS));
        }
        if (retention != null && retention.toSeconds() < 1) {
            throw new IllegalArgumentException("Retention %s is too short; use a second or more".formatted(retention));
        }
    }

    public static TopicSettings withPartitions(int partitions) {
        return new TopicSettings(partitions, null, null);
    }
}
