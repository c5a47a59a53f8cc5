package dev.jetlane.internals;

/** How long a stage of a query may keep one of Jet's shared threads before it lets other jobs, and a cancellation, have it. */
record TimeSlice(long end) {
    private static final long NANOS = 2_000_000;

    static TimeSlice start() {
        return new TimeSlice(System.nanoTime() + NANOS);
    }

    boolean isOver() {
        return System.nanoTime() - end >= 0;
    }
}
