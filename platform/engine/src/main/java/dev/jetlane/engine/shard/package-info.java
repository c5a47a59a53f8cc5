/**
 * Applies each record exactly once, with no barrier and no broker in sight.
 *
 * <p>A shard's checkpoint holds its position in every source partition. Sources start from the least of these, and each
 * shard skips what it has applied. A {@link dev.jetlane.engine.shard.Router} sends each item to the writer of its shard,
 * and tells all writers how far it has come, so that one with no events moves on too. A writer's {@link
 * dev.jetlane.engine.shard.ShardGroup} stages all of its shards as one {@link dev.jetlane.engine.shard.Commit}.
 */
@NullMarked
package dev.jetlane.engine.shard;

import org.jspecify.annotations.NullMarked;
