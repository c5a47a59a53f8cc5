package dev.jetlane.engine.stored;

import org.jspecify.annotations.Nullable;

/** The slices that start from one time to another, both included. */
public record SliceRange(long first, long last) {
    public boolean contains(long start) {
        return start >= first && start <= last;
    }

    public static SliceRange covering(@Nullable SliceRange range, long start) {
        return range == null
                ? new SliceRange(start, start)
                : new SliceRange(Math.min(range.first, start), Math.max(range.last, start));
    }
}
