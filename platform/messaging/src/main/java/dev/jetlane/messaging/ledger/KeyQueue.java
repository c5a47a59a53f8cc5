package dev.jetlane.messaging.ledger;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The pending records of one order key, in order. A record that is in no order has a queue to itself. */
final class KeyQueue {
    private static final Comparator<KeyQueue> BY_RANK =
            (a, b) -> a.rank != b.rank ? Long.compare(a.rank, b.rank) : Long.compare(a.number, b.number);

    final @Nullable Long key;
    /** All with one consumer, and all before those that are waiting. */
    final Deque<PendingRecord> leased = new ArrayDeque<>(1);

    final Deque<PendingRecord> waiting = new ArrayDeque<>(1);
    long bytes;
    long notBefore;

    private final long number;
    private long rank;
    private @Nullable NavigableSet<KeyQueue> shelf;

    KeyQueue(@Nullable Long key, long number) {
        this.key = key;
        this.number = number;
    }

    /** A set of queues, lowest rank first. A queue is on at most one. */
    static NavigableSet<KeyQueue> shelf() {
        return new TreeSet<>(BY_RANK);
    }

    void moveTo(@Nullable NavigableSet<KeyQueue> newShelf, long newRank) {
        if (shelf != null) {
            shelf.remove(this);
        }
        shelf = newShelf;
        rank = newRank;
        if (newShelf != null) {
            newShelf.add(this);
        }
    }

    /** Only for a queue that is not empty. */
    PendingRecord head() {
        return leased.isEmpty() ? waiting.getFirst() : leased.getFirst();
    }

    boolean isEmpty() {
        return leased.isEmpty() && waiting.isEmpty();
    }
}
