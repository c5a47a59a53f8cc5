package dev.jetlane.dispatcher.directory;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LatenciesTest {
    @Test
    void everyDurationIsWithinAQuarterBelowItsBucketsBound() {
        var random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            long nanos = (long) Math.pow(2, 14 + random.nextDouble() * 21);

            assertThat(Latencies.upperBound(Latencies.bucketOf(nanos)).toNanos())
                    .isBetween(nanos + 1, nanos * 5 / 4 + 1);
        }
    }

    @Test
    void percentilesFollowAddingAndSubtracting() {
        Latencies fast = calls(98, Duration.ofMillis(1));
        Latencies both = fast.plus(calls(2, Duration.ofMillis(100)));

        assertThat(both.percentile(0.5)).isLessThan(Duration.ofMillis(2));
        assertThat(both.percentile(0.99)).isGreaterThan(Duration.ofMillis(100));
        assertThat(both.minus(fast).mean()).hasMillis(100);
        assertThat(Latencies.NONE.percentile(0.99)).isZero();
    }

    private static Latencies calls(int count, Duration each) {
        long[] counts = new long[Latencies.BUCKETS];
        counts[Latencies.bucketOf(each.toNanos())] = count;
        return new Latencies(counts, count * each.toNanos());
    }
}
