package dev.jetlane.threads;

import java.util.function.LongSupplier;

/**
 * The time of day, for times that other processes read as well. It follows the wall clock, but where that is set back it
 * goes on at 99% of the monotonic clock's pace until the two meet, so no interval grows by more than 1%. Within one
 * process, use {@link System#nanoTime}. Thread-safe.
 */
public final class SteadyClock {
    public static final SteadyClock SYSTEM = new SteadyClock(System::currentTimeMillis, System::nanoTime);

    private static final long NANOS_IN_SLOW_MILLISECOND = 1_010_000;

    private final LongSupplier wallMillis;
    private final LongSupplier nanoTime;
    private volatile Agreement last;

    /** The latest moment at which this clock showed the wall clock's time. */
    private record Agreement(long millis, long nanos) {}

    SteadyClock(LongSupplier wallMillis, LongSupplier nanoTime) {
        this.wallMillis = wallMillis;
        this.nanoTime = nanoTime;
        this.last = new Agreement(wallMillis.getAsLong(), nanoTime.getAsLong());
    }

    /** Epoch milliseconds. */
    public long millis() {
        Agreement agreed = last;
        long wall = wallMillis.getAsLong();
        long nanos = nanoTime.getAsLong();
        long least = agreed.millis() + (nanos - agreed.nanos()) / NANOS_IN_SLOW_MILLISECOND;
        if (wall > least) {
            last = new Agreement(wall, nanos);
        }
        return Math.max(wall, least);
    }
}
