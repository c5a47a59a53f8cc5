package dev.jetlane.views;

import dev.jetlane.views.fold.Staged;
import java.util.concurrent.CompletableFuture;

/**
 * One shard's work since its previous commit, on its way from the reader to the committer on the same member.
 *
 * @param done completed by the committer once the rows can be read
 */
record Commit(
        ShardStore store, Staged staged, Outbox outbox, Checkpoint checkpoint, CompletableFuture<Checkpoint> done) {}
