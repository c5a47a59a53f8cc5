package dev.jetlane.engine.time;

/**
 * Decides when a writer commits: promptly while it is caught up, so that readers see fresh rows, and rarely while it is
 * behind, so that a key's many events cost one write.
 */
public final class Pacing {
    private static final long PROMPT = 20;
    private static final long BEHIND = 1000;
    private static final long LONGEST = 5_000;

    /** Fewer unread records than this are the ordinary flow, and no backlog. */
    private static final long BACKLOG = 20_000;

    /** While behind, a writer spends about this many times longer folding than committing. */
    private static final int FOLDING_SHARE = 16;

    private long startedAt;
    private long cost;
    private boolean behind;
    private long behindSince;

    public Pacing(long tick) {
        startedAt = tick;
    }

    /** How many milliseconds remain until the next commit is due; 0 or less where it is. */
    public long remaining(long tick, long lag) {
        if (lag < BACKLOG) {
            behind = false;
            return startedAt + Math.min(BEHIND, Math.max(PROMPT, 2 * cost)) - tick;
        }
        // A backlog that has only just come may be gone in a moment.
        behindSince = behind ? behindSince : tick;
        behind = true;
        return Math.max(startedAt, behindSince) + Math.min(LONGEST, Math.max(BEHIND, FOLDING_SHARE * cost)) - tick;
    }

    public void started(long tick) {
        startedAt = tick;
    }

    public void finished(long tick) {
        cost = tick - startedAt;
    }
}
