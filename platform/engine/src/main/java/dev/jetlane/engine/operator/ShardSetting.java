package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.stored.ShardCheckpoint;

/** What a shard's operator is made with. */
public record ShardSetting(ShardCheckpoint from, int shards, Publishing publishing, Activity activity) {
    /** For work on stored state, which publishes nothing. */
    public static ShardSetting offline(ShardCheckpoint from, int shards) {
        return new ShardSetting(from, shards, new Publishing("", false, null), new Activity());
    }
}
