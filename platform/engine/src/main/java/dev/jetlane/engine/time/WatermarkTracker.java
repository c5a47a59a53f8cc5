package dev.jetlane.engine.time;

import dev.jetlane.engine.stored.PartitionPosition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides how far event time has come over all partitions. A partition with unread records, or with a transaction open,
 * vouches for the newest time that it has shown. One that is fully read and idle vouches for the newest time that any
 * partition had shown a moment ago, and once all are idle that time moves with the clock. The result is never ahead of
 * the clock.
 */
public final class WatermarkTracker {
    /** How long a partition must be still to count as idle, and how long its producers get to catch up. */
    private static final long SETTLE_MILLIS = 500;

    /** A longer gap between rounds means that the broker or this member was away; producers may be, too. */
    private static final long MAX_ROUND_MILLIS = 1500;

    private final Map<Integer, Still> still = new HashMap<>();
    private final Deque<Candidate> candidates = new ArrayDeque<>();
    private long settled = Long.MIN_VALUE;
    private long lastRound;
    private long quietFor;

    private record Still(long position, long since) {}

    private record Candidate(long time, long at) {}

    /**
     * Takes every partition's position, and its end, in the same order each time.
     *
     * @param ends asked for after the positions were taken, and counting records that are not yet committed
     */
    public long round(List<PartitionPosition> partitions, List<Long> ends, long tick, long now) {
        if (tick - lastRound > MAX_ROUND_MILLIS) {
            still.clear();
            candidates.clear();
        }
        while (!candidates.isEmpty() && tick - candidates.getFirst().at() >= SETTLE_MILLIS) {
            settled = Math.max(settled, candidates.removeFirst().time());
        }
        long least = now;
        long newest = Long.MIN_VALUE;
        boolean quiet = true;
        for (int i = 0; i < partitions.size(); i++) {
            PartitionPosition partition = partitions.get(i);
            Still before = still.get(i);
            boolean moved = before == null || before.position() != partition.next() || partition.next() < ends.get(i);
            if (moved) {
                still.put(i, new Still(partition.next(), tick));
            }
            boolean idle = before != null && !moved && tick - before.since() >= SETTLE_MILLIS;
            least = Math.min(least, idle ? Math.max(partition.newest(), settled) : partition.newest());
            newest = Math.max(newest, partition.newest());
            quiet &= !moved;
        }
        quietFor = quiet ? quietFor + tick - lastRound : 0;
        lastRound = tick;
        if (newest == Long.MIN_VALUE) {
            return Long.MIN_VALUE;
        }
        candidates.addLast(new Candidate(Math.min(newest + quietFor, now), tick));
        return least;
    }
}
