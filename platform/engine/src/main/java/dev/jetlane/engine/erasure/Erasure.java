package dev.jetlane.engine.erasure;

import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.TopicPosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says that a key's events up to some moment no longer count for a view.
 *
 * @param time that moment, in epoch milliseconds
 * @param ends by topic, where the view's inputs ended then
 */
public record Erasure(Subject subject, long time, Map<String, TopicEnd> ends) {

    /** Stands for the key; see {@link KeyDigests}. */
    public record Subject(UUID digest, int sealedHint) {}

    /**
     * Where a topic ended.
     *
     * @param id as in {@link TopicPosition#id}
     * @param identified whether that id tells it from a later topic of its name
     * @param offsets by partition
     */
    public record TopicEnd(String id, boolean identified, List<Long> offsets) {}

    /** How far ahead a record's timestamp may be, where only that can tell a topic from one that was made again. */
    private static final long CLOCK_SKEW = Duration.ofMinutes(1).toMillis();

    /** Whether a record was written before the erasure. Where offsets cannot tell, its timestamp does. */
    boolean covers(SourceRecord record, TopicPosition input) {
        TopicEnd end = endOf(input);
        if (end == null || record.epoch() != input.epoch() || record.partition() < 0) {
            return record.timestamp() <= time;
        }
        return record.offset() < firstAfter(input, record.partition())
                && (end.identified() || record.timestamp() <= time + CLOCK_SKEW);
    }

    /** No record before this offset is newer than the erasure. */
    long firstAfter(TopicPosition input, int partition) {
        TopicEnd end = endOf(input);
        return end == null || partition >= end.offsets().size()
                ? 0
                : end.offsets().get(partition);
    }

    private @Nullable TopicEnd endOf(TopicPosition input) {
        TopicEnd end = ends.get(input.topic());
        return end != null && end.id().equals(input.id()) ? end : null;
    }
}
