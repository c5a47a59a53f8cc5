package dev.jetlane.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SteadyClockTest {
    private long wall = 1_800_000_000_000L;
    private long nanos = -5;
    private final SteadyClock clock = new SteadyClock(() -> wall, () -> nanos);

    @Test
    void intervalsKeepTheirLengthHoweverTheWallClockIsSetBack() {
        var random = new Random(11);
        long before = clock.millis();
        for (int step = 0; step < 10_000; step++) {
            long passed = random.nextInt(20_000);
            pass(passed);
            wall -= random.nextInt(500) == 0 ? 600_000 : 0;

            long now = clock.millis();

            assertThat(now - before).isBetween(Math.max(0, passed * 99 / 100 - 1), passed);
            before = now;
        }
    }

    @Test
    void itMeetsTheWallClockAgainAndFollowsItForward() {
        wall -= 600_000;
        pass(Duration.ofHours(17).toMillis());
        assertThat(clock.millis()).isEqualTo(wall);

        wall += 3_600_000;
        assertThat(clock.millis()).isEqualTo(wall);
    }

    private void pass(long millis) {
        wall += millis;
        nanos += millis * 1_000_000;
    }
}
