package dev.jetlane.binding.index;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the first of the rows that it is given in any order, up to a count and a size, and never leaves a hole among them. */
public final class PageRows<P, R> {
    public static final int MAX_BYTES = 4 << 20;

    private final Comparator<P> order;
    private final int limit;
    private final ToIntFunction<R> size;
    private final NavigableMap<P, R> rows;
    private long bytes;
    /** A row after this place was left out, so no later one may be taken. */
    private @Nullable P end;

    /** No row may be larger than {@link #MAX_BYTES}. */
    public PageRows(Comparator<P> order, int limit, ToIntFunction<R> size) {
        this.order = order;
        this.limit = limit;
        this.size = size;
        this.rows = new TreeMap<>(order);
    }

    public boolean wouldTake(P place) {
        return end == null || order.compare(place, end) <= 0;
    }

    public void add(P place, R row) {
        if (wouldTake(place) && rows.putIfAbsent(place, row) == null) {
            bytes += size.applyAsInt(row);
            while (rows.size() > limit || bytes > MAX_BYTES) {
                endAt(requireNonNull(rows.lowerKey(rows.lastKey())));
            }
        }
    }

    /** Adds a page of other rows. Where more follow that one, this one cannot go further than it. */
    public void merge(NavigableMap<P, R> page, boolean more) {
        page.forEach(this::add);
        if (more && wouldTake(page.lastKey())) {
            endAt(page.lastKey());
        }
    }

    private void endAt(P place) {
        end = place;
        while (!rows.isEmpty() && !wouldTake(rows.lastKey())) {
            bytes -= size.applyAsInt(requireNonNull(rows.pollLastEntry()).getValue());
        }
    }

    /** Do not change them. */
    public NavigableMap<P, R> rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    /** Where true, there is at least one row. */
    public boolean hasMore() {
        return end != null;
    }
}
