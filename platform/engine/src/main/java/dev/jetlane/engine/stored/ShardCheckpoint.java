package dev.jetlane.engine.stored;

/** Where one shard stood at a commit. Its blocks hold exactly the records before these positions. */
public record ShardCheckpoint(ShardProgress progress, ShardSummary summary) {
    public int shard() {
        return summary.shard();
    }
}
