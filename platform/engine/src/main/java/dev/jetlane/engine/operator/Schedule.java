package dev.jetlane.engine.operator;

import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Keys in the order in which they are due, so that finding the next costs no scanning. */
final class Schedule {
    private final NavigableSet<Due> dues = new TreeSet<>();

    record Due(long time, String key) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return time != other.time ? Long.compare(time, other.time) : key.compareTo(other.key);
        }
    }

    /** {@link Long#MAX_VALUE} stands for never. */
    void move(String key, long from, long to) {
        if (from != to && from != Long.MAX_VALUE) {
            dues.remove(new Due(from, key));
        }
        if (from != to && to != Long.MAX_VALUE) {
            dues.add(new Due(to, key));
        }
    }

    long next() {
        return dues.isEmpty() ? Long.MAX_VALUE : dues.first().time();
    }

    /** The key that is due next; there must be one. */
    String first() {
        return dues.first().key();
    }

    /** The first keys that are due by a time; so many at most that a commit stays short. */
    List<String> dueBy(long time) {
        return dueBy(time, 20_000);
    }

    List<String> dueBy(long time, int limit) {
        return next() > time
                ? List.of()
                : dues.stream()
                        .takeWhile(due -> due.time() <= time)
                        .limit(limit)
                        .map(Due::key)
                        .toList();
    }
}
