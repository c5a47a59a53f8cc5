package dev.jetlane.messaging;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A topic as it is now.
 *
 * @param retention null where records never expire
 * @param records the committed records that it holds
 * @param recordsExact false where they were too many to count; {@code records} is then an upper bound
 */
public record TopicSummary(
        String name,
        int partitions,
        @Nullable Duration retention,
        boolean compact,
        long records,
        boolean recordsExact) {}
