package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.ShardCheckpoint;

/** What a shard's operator is made with. */
public record ShardSetting(ShardCheckpoint from, int shards, Publishing publishing, Activity activity) {
    /** For work on stored state, which publishes nothing. */
    public static ShardSetting offline(ShardCheckpoint from, int shards) {
        return new ShardSetting(from, shards, new Publishing("", false, null), new Activity());
    }

    /** The watermark up to which an earlier deployment has published this shard's results. */
    long publishedUpTo() {
        Checkpoint before = publishing.before();
        return before == null
                ? Long.MIN_VALUE
                : before.shards().get(from.shard()).progress().watermark();
    }

    /** Whether an input had lost records before they were read. */
    boolean historyLost() {
        return from.progress().inputs().stream().anyMatch(input -> input.missed() > 0);
    }
}
