package dev.jetlane.cluster.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.ActiveVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SwitchHoldsTest {
    @ParameterizedTest
    @ValueSource(ints = {-10, 0, 10})
    void aHoldLastsFiveSecondsWhateverTheWallClockSays(int minutesAhead) {
        var nanos = new AtomicLong();
        var holds = new SwitchHolds(nanos::get);
        Instant until = Instant.now().plus(Duration.ofMinutes(minutesAhead));

        assertThat(holds.left(held(until), "totals")).hasSeconds(5);
        nanos.addAndGet(Duration.ofSeconds(5).toNanos());
        assertThat(holds.left(held(until), "totals")).isZero();
        assertThat(holds.left(held(until.plusSeconds(1)), "totals")).hasSeconds(5);
        assertThat(holds.left(held(null), "totals")).isZero();
    }

    private static ControlState held(Instant until) {
        return ControlState.EMPTY.with(
                change -> change.put(ActiveVersion.ALL, "totals", new ActiveVersion("v1", null, until)));
    }
}
