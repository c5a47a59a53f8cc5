package dev.jetlane.engine.shard;

import dev.jetlane.engine.operator.Changes;
import dev.jetlane.engine.stored.Block;
import dev.jetlane.engine.stored.Checkpoint;
import java.util.List;

/**
 * All that a writer has to make durable in one transaction, and then to show. It shares nothing that changes.
 *
 * @param writes only for the shards that have something to write
 */
public record Commit(Checkpoint checkpoint, List<ShardWrite> writes, List<Letter> letters) {
    /**
     * One shard's part.
     *
     * @param blocks the changed entries, and perhaps unchanged ones that are written again
     * @param beginsCopy whether every entry is written again from the first of these blocks on
     * @param endsCopy whether that is done, so that the log can be cut where it began
     * @param rewrite the order for which that is being done, or 0
     */
    public record ShardWrite(
            int shard, Changes changes, List<Block> blocks, boolean beginsCopy, boolean endsCopy, long rewrite) {}
}
