package dev.jetlane.messaging.ledger;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** How far a subscription is in one source. Every record before the frontier is done, pending or parked. */
final class SourceCursor {
    final int source;
    final NavigableMap<Long, PendingRecord> pending = new TreeMap<>();
    /** By key. */
    final Map<Long, Parked> parked = new HashMap<>();
    /** What the checkpoint says of pending records that have not been read again yet. */
    final NavigableMap<Long, LedgerCheckpoint.Attempt> restoring = new TreeMap<>();

    /** Those among {@link #restoring} that were pinned. */
    final Set<Long> pinned = new HashSet<>();

    /** The offsets that were removed before they could be delivered, since this cursor was restored. */
    long missed;

    long frontier;
    /** Where reading stops; only dead letters have such an end. */
    long limit;

    SourceCursor(int source, long frontier, long limit) {
        this.source = source;
        this.frontier = frontier;
        this.limit = limit;
    }

    /** All records of a key from an offset up to the frontier. They are not done, and they are not in memory. */
    static final class Parked {
        long from;
        long count;

        Parked(long from, long count) {
            this.from = from;
            this.count = count;
        }
    }

    /** Goes on at the source's first offset, and says whether anything was passed over. Records in memory stay. */
    boolean skipTo(long start) {
        long before = missed;
        missed += restoring.headMap(start).size();
        restoring.headMap(start).clear();
        if (start >= frontier) {
            missed += parkedCount() + Math.min(start, limit) - frontier;
            parked.clear();
            frontier = Math.min(start, limit);
        }
        parked.values().forEach(tail -> tail.from = Math.max(tail.from, start));
        return missed > before;
    }

    /** Forgets all that it knew from an offset on. Only before any record has been read. */
    void cutAt(long offset) {
        frontier = Math.min(frontier, offset);
        limit = limit == Long.MAX_VALUE ? limit : Math.min(limit, offset);
        restoring.tailMap(offset).clear();
        parked.values().removeIf(tail -> tail.from >= offset);
    }

    /** The first record that is not done. */
    long floor() {
        long floor = pending.isEmpty() ? frontier : pending.firstKey();
        return parked.values().stream().mapToLong(tail -> tail.from).reduce(floor, Math::min);
    }

    long parkedCount() {
        return parked.values().stream().mapToLong(tail -> tail.count).sum();
    }
}
