package dev.jetlane.views.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.views.fold.Watermark.Progress;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatermarkTest {
    private static final long START = 1_000_000;
    private static final Progress EMPTY = new Progress(0, Long.MIN_VALUE, 0);

    private final Watermark watermark = new Watermark();
    private long now = START;

    private long after(long millis, Progress... partitions) {
        long last = watermark.round(List.of(partitions), now);
        for (long end = now + millis; now < end; ) {
            now += 100;
            last = watermark.round(List.of(partitions), now);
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
