package dev.jetlane.messaging;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A topic as it is now.
 *
 * @param retention null where records never expire
 * @param records the offsets between start and end: more than the records where there is compaction or transactions
 */
public record TopicSummary(
        String name, int partitions, @Nullable Duration retention, boolean compact, long records) {}
