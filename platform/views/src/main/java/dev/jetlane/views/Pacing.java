package dev.jetlane.views;

/**
 * Decides when a shard commits: promptly while it is caught up, so that readers see fresh rows, and rarely while it is
 * behind, so that a key's many events cost one write. Times are milliseconds.
 */
final class Pacing {
    private static final long PROMPT = 20;
    private static final long BEHIND = 1000;
    private static final long LONGEST = 10_000;

    /** While behind, a shard spends about this many times longer folding than committing. */
    private static final int FOLDING_SHARE = 16;

    private long startedAt;
    private long cost;
    private long behindSince = Long.MAX_VALUE;

    boolean isDue(long now, boolean caughtUp) {
        if (caughtUp) {
            behindSince = Long.MAX_VALUE;
            return now - startedAt >= Math.min(BEHIND, Math.max(PROMPT, 2 * cost));
        }
        // A backlog that has only just come may be gone in a moment.
        behindSince = Math.min(behindSince, now);
        return now - Math.max(startedAt, behindSince) >= Math.min(LONGEST, Math.max(BEHIND, FOLDING_SHARE * cost));
    }

    void started(long now) {
        startedAt = now;
    }

    void finished(long now) {
        cost = now - startedAt;
    }
}
