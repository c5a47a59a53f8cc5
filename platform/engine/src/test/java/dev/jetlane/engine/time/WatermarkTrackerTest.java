package dev.jetlane.engine.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.engine.stored.PartitionPosition;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatermarkTrackerTest {
    private static final long START = 1_000_000;
    private static final Progress EMPTY = new Progress(0, Long.MIN_VALUE, 0);

    private final WatermarkTracker watermark = new WatermarkTracker();
    private long now = START;

    private record Progress(long position, long newest, long end) {}

    private long round(Progress... partitions) {
        return watermark.round(
                Stream.of(partitions)
                        .map(one -> new PartitionPosition(one.position(), one.newest(), null, false))
                        .toList(),
                Stream.of(partitions).map(Progress::end).toList(),
                now,
                now);
    }

    private long after(long millis, Progress... partitions) {
        long last = round(partitions);
        for (long end = now + millis; now < end; ) {
            now += 100;
            last = round(partitions);
        }
        return last;
    }

    @Test
    void partitionWithUnreadRecordsHoldsTimeBack() {
        assertThat(after(5000, new Progress(10, 9000, 10), new Progress(3, 2000, 50)))
                .isEqualTo(2000);
    }

    @Test
    void idlePartitionHoldsNothingUp() {
        assertThat(after(400, new Progress(10, 9000, 20), EMPTY)).isEqualTo(Long.MIN_VALUE);
        assertThat(after(100, new Progress(10, 9000, 20), EMPTY)).isEqualTo(9000);
    }

    @Test
    void quietTopicMovesWithTheClockButNotThroughAnOutage() {
        assertThat(after(3000, new Progress(10, 9000, 10), EMPTY)).isEqualTo(11_500);
        now += 30_000;
        assertThat(after(1000, new Progress(10, 9000, 10), EMPTY)).isEqualTo(11_500);
    }

    @Test
    void emptyTopicLeavesRoomForOldEvents() {
        assertThat(after(5000, EMPTY, EMPTY)).isEqualTo(Long.MIN_VALUE);
    }

    @Test
    void eventFromTheFutureMovesNothingPastTheClock() {
        assertThat(after(2000, new Progress(10, START + 500_000, 10))).isEqualTo(now);
    }
}
