package dev.jetlane.messaging.ledger;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The pending records of one key, in order. A record that is in no order has a lane to itself. */
final class Lane {
    private static final Comparator<Lane> BY_RANK =
            (a, b) -> a.rank != b.rank ? Long.compare(a.rank, b.rank) : Long.compare(a.number, b.number);

    final @Nullable Long key;
    /** All with one consumer, and all before those that are waiting. */
    final Deque<Pending> leased = new ArrayDeque<>(1);

    final Deque<Pending> waiting = new ArrayDeque<>(1);
    long bytes;
    long notBefore;

    private final long number;
    private long rank;
    private @Nullable NavigableSet<Lane> shelf;

    Lane(@Nullable Long key, long number) {
        this.key = key;
        this.number = number;
    }

    /** A set of lanes, lowest rank first. A lane is on at most one. */
    static NavigableSet<Lane> shelf() {
        return new TreeSet<>(BY_RANK);
    }

    void moveTo(@Nullable NavigableSet<Lane> newShelf, long newRank) {
        if (shelf != null) {
            shelf.remove(this);
        }
        shelf = newShelf;
        rank = newRank;
        if (newShelf != null) {
            newShelf.add(this);
        }
    }

    /** Only for a lane that is not empty. */
    Pending head() {
        return leased.isEmpty() ? waiting.getFirst() : leased.getFirst();
    }

    boolean isEmpty() {
        return leased.isEmpty() && waiting.isEmpty();
    }
}
