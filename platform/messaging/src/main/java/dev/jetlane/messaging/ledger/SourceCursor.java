package dev.jetlane.messaging.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How far a subscription is in one source. Every record before the frontier is done, pending or parked. */
final class SourceCursor {
    final int source;
    final NavigableMap<Long, PendingRecord> pending = new TreeMap<>();
    /** By key. */
    final Map<Long, Parked> parked = new HashMap<>();
    /** What the checkpoint says of pending records that have not been read again yet. */
    final NavigableMap<Long, LedgerCheckpoint.Attempt> restoring = new TreeMap<>();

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

    /** The first record that is not done. */
    long floor() {
        long floor = pending.isEmpty() ? frontier : pending.firstKey();
        return parked.values().stream().mapToLong(tail -> tail.from).reduce(floor, Math::min);
    }

    long parkedCount() {
        return parked.values().stream().mapToLong(tail -> tail.count).sum();
    }
}
