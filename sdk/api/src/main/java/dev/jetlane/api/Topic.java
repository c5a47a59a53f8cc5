package dev.jetlane.api;

import dev.jetlane.api.spec.Names;

/** A topic that a deployment creates if it is missing. An existing topic is left as it is. */
public record Topic(String name, int partitions, boolean compact) {
    public static final int DEFAULT_PARTITIONS = 4;

    public Topic {
        Names.requireTopic(name);
        if (partitions < 1) {
            throw new IllegalArgumentException(
                    "Topic '%s' has %d partitions; use 1 or more".formatted(name, partitions));
        }
    }

    public static Topic named(String name) {
        return new Topic(name, DEFAULT_PARTITIONS, false);
    }

    public Topic withPartitions(int count) {
        return new Topic(name, count, compact);
    }

    /** Keeps the latest record of each key for good, instead of dropping records by age. */
    public Topic compacted() {
        return new Topic(name, partitions, true);
    }
}
