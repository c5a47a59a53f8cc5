package dev.jetlane.binding.index;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row's values of some fields, as {@link FieldType#read} gives them, or an end of a range of such. Keys that are compared
 * have the same length. A missing value comes first, then numbers, times and texts.
 */
public final class IndexKey implements Comparable<IndexKey> {
    private final @Nullable Object[] parts;

    /** A part that no row has, and that lies between the kinds of values. */
    public enum Bound {
        LOWEST(0),
        BELOW_NUMBERS(2),
        BELOW_TIMES(4),
        BELOW_TEXTS(6),
        HIGHEST(8);

        /** The kinds of values have the odd ranks between. */
        private final int rank;

        Bound(int rank) {
            this.rank = rank;
        }

        /** Just below the values of this one's kind. */
        static Bound below(Object value) {
            return values()[rank(value) / 2];
        }

        static Bound above(Object value) {
            return values()[rank(value) / 2 + 1];
        }
    }

    /** Both ends belong to it. */
    public record Range(IndexKey from, IndexKey to) {
        public boolean contains(IndexKey key) {
            return from.compareTo(key) <= 0 && key.compareTo(to) <= 0;
        }
    }

    /** Keeps the array. */
    public IndexKey(@Nullable Object[] parts) {
        this.parts = parts;
    }

    /** A key of this length that starts with the given parts. */
    public static IndexKey padded(List<@Nullable Object> start, int length, Bound rest) {
        @Nullable Object[] parts = Arrays.copyOf(start.toArray(), length);
        Arrays.fill(parts, start.size(), length, rest);
        return new IndexKey(parts);
    }

    @Override
    public int compareTo(IndexKey other) {
        for (int i = 0; i < parts.length; i++) {
            int order = compare(parts[i], other.parts[i]);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @SuppressWarnings("unchecked") // In one field, values of one rank have one class.
    static int compare(@Nullable Object one, @Nullable Object other) {
        if (one != null && other != null && one.getClass() == other.getClass()) {
            return ((Comparable<Object>) one).compareTo(other);
        }
        return Integer.compare(rank(one), rank(other));
    }

    private static int rank(@Nullable Object part) {
        if (part instanceof Bound bound) {
            return bound.rank;
        }
        return part == null ? 1 : part instanceof Number ? 3 : part instanceof Instant ? 5 : 7;
    }

    @Override
    public String toString() {
        return Arrays.toString(parts);
    }
}
