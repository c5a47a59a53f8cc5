package dev.jetlane.views.job;

import dev.jetlane.engine.shard.ShardGroup;

/**
 * Finds the moment from which a version that takes over may publish its rows: when it has drawn level with the one before
 * it. Any sooner, it would bring back rows that were deleted, and withdraw those that it has yet to make.
 *
 * <p>A round reads all that the inputs held at its start, and commits that together with the timers which are due. Time
 * stands still for that commit, so that a round ends however busy the view is.
 */
final class FeedStart {
    /** The first reads the backlog. Its timers fire in the second, where a join asks; in the third, the join is answered. */
    private static final int ROUNDS = 3;

    private final ShardGroup<?> group;
    private final FrontierWatch frontier;
    private int rounds;
    private long stamp;
    private long began = System.currentTimeMillis();
    private boolean staged;

    FeedStart(ShardGroup<?> group, FrontierWatch frontier) {
        this.group = group;
        this.frontier = frontier;
        frontier.seek(began);
    }

    /** While this holds, the frontier must not be advanced. */
    boolean hasRead() {
        return frontier.readThrough() >= began;
    }

    void staged(long at) {
        stamp = at;
        staged = hasRead();
    }

    /** Call it only while no commit is under way. Returns whether the round is over. */
    boolean endRound() {
        if (!hasRead() || (staged ? group.hasDueWork() : group.hasChanges())) {
            return false;
        }
        rounds++;
        staged = false;
        began = Math.max(System.currentTimeMillis(), stamp);
        frontier.seek(began);
        return true;
    }

    boolean isLevel() {
        return rounds == ROUNDS;
    }
}
