package dev.jetlane.views.fold;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides how far event time has come over all partitions of a topic. A partition that is being read vouches for the
 * newest time that it has shown. One that is fully read and idle vouches for the newest time that any partition had
 * shown a moment ago, and once all are idle that time moves with the clock. The result is never ahead of the clock, so
 * one event from the future makes no other late.
 */
public final class Watermark {
    /** How long a partition must be still to count as idle, and how long its producers get to catch up. */
    static final long SETTLE_MILLIS = 500;

    /** A longer gap between rounds means that the broker or this member was away; producers may be, too. */
    private static final long MAX_ROUND_MILLIS = 1500;

    private final Map<Integer, Still> still = new HashMap<>();
    private final Deque<Candidate> candidates = new ArrayDeque<>();
    private long settled = Long.MIN_VALUE;
    private long lastRound;
    private long quietFor;

    /**
     * How far a partition has been read.
     *
     * @param newest the newest event time before the position; {@link Long#MIN_VALUE} for none
     * @param end the partition's end, asked for after the position was taken
     */
    public record Progress(long position, long newest, long end) {}

    private record Still(long position, long since) {}

    private record Candidate(long time, long at) {}

    /** Takes every partition's progress, in partition order. */
    public long round(List<Progress> partitions, long now) {
        if (now - lastRound > MAX_ROUND_MILLIS) {
            still.clear();
            candidates.clear();
        }
        while (!candidates.isEmpty() && now - candidates.getFirst().at() >= SETTLE_MILLIS) {
            settled = Math.max(settled, candidates.removeFirst().time());
        }
        long least = now;
        long newest = Long.MIN_VALUE;
        boolean quiet = true;
        for (int i = 0; i < partitions.size(); i++) {
            Progress partition = partitions.get(i);
            Still before = still.get(i);
            boolean moved = before == null
                    || before.position() != partition.position()
                    || partition.position() < partition.end();
            if (moved) {
                still.put(i, new Still(partition.position(), now));
            }
            boolean idle = before != null && !moved && now - before.since() >= SETTLE_MILLIS;
            least = Math.min(least, idle ? Math.max(partition.newest(), settled) : partition.newest());
            newest = Math.max(newest, partition.newest());
            quiet &= !moved;
        }
        quietFor = quiet ? quietFor + now - lastRound : 0;
        lastRound = now;
        if (newest == Long.MIN_VALUE) {
            return Long.MIN_VALUE;
        }
        candidates.addLast(new Candidate(Math.min(newest + quietFor, now), now));
        return least;
    }
}
