package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.TopicPosition;
import org.jspecify.annotations.Nullable;

/**
 * What a version may publish.
 *
 * @param author names this deployment in the events that it decides
 * @param active whether its handlers emit, and it decides commands
 * @param before how far an earlier version or deployment had published, with its inputs in the order of this plan's
 */
public record Publishing(
        String author, boolean active, @Nullable Checkpoint before) {
    /** Where the earlier publisher stood for a key. */
    @Nullable
    ShardCheckpoint beforeFor(String key) {
        return before == null
                ? null
                : before.shards().get(Keys.shardOf(key, before.shards().size()));
    }

    /** Whether the earlier publisher had had this record. */
    boolean wasSeen(String key, SourceRecord record) {
        ShardCheckpoint shard = beforeFor(key);
        TopicPosition position =
                shard == null ? null : shard.progress().inputs().get(record.input());
        return position != null && record.offset() < position.next(record.partition());
    }
}
