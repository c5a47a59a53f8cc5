package dev.jetlane.engine.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.engine.stored.PartitionPosition;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadThroughTrackerTest {
    private final ReadThroughTracker tracker = new ReadThroughTracker();

    private long round(long position, long end, long at) {
        return tracker.round(List.of(PartitionPosition.at(position)), List.of(end), at);
    }

    @Test
    void timeCountsOnceAllThatWasThereThenIsRead() {
        assertThat(round(0, 100, 1000)).isEqualTo(Long.MIN_VALUE);
        assertThat(round(99, 150, 2000)).isEqualTo(Long.MIN_VALUE);
        assertThat(round(100, 200, 3000)).isEqualTo(1000);
        assertThat(round(250, 250, 4000)).isEqualTo(4000);
    }
}
