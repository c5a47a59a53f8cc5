package dev.jetlane.dispatcher.directory;

import java.time.Duration;
import java.util.Arrays;

/**
 * A histogram of call durations with fixed buckets, four to each doubling from 16 µs to a minute, so that those of
 * different gateways and times can be added and subtracted.
 */
public record Latencies(long[] counts, long totalNanos) {
    public static final int BUCKETS = 88;
    public static final Latencies NONE = new Latencies(new long[BUCKETS], 0);

    private static final int FIRST_POWER = 14;

    public static int bucketOf(long nanos) {
        long bounded = Math.max(nanos, 1L << FIRST_POWER);
        int power = 63 - Long.numberOfLeadingZeros(bounded);
        int quarter = (int) (bounded >> (power - 2)) & 3;
        return Math.min((power - FIRST_POWER) * 4 + quarter, BUCKETS - 1);
    }

    /** The least duration that is past the bucket. */
    public static Duration upperBound(int bucket) {
        return Duration.ofNanos((5L + bucket % 4) << (FIRST_POWER - 2 + bucket / 4));
    }

    public long count() {
        return Arrays.stream(counts).sum();
    }

    /** Zero where there were no calls. */
    public Duration mean() {
        return Duration.ofNanos(totalNanos / Math.max(count(), 1));
    }

    /** The upper bound of the bucket that holds this fraction of the calls, from 0 to 1; zero where there were none. */
    public Duration percentile(double fraction) {
        long left = Math.max((long) Math.ceil(fraction * count()), 1);
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            left -= counts[bucket];
            if (left <= 0) {
                return upperBound(bucket);
            }
        }
        return Duration.ZERO;
    }

    public Latencies plus(Latencies other) {
        return combine(other, 1);
    }

    public Latencies minus(Latencies earlier) {
        return combine(earlier, -1);
    }

    private Latencies combine(Latencies other, int sign) {
        long[] combined = new long[BUCKETS];
        Arrays.setAll(combined, bucket -> counts[bucket] + sign * other.counts[bucket]);
        return new Latencies(combined, totalNanos + sign * other.totalNanos);
    }
}
