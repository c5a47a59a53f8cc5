package dev.jetlane.engine.time;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PacingTest {
    @Test
    void commitsPromptlyWhenCaughtUpAndEveryFewSecondsAtWorstWhenBehind() {
        var pacing = new Pacing(0);
        assertThat(pacing.remaining(5, 10)).isEqualTo(15);
        assertThat(pacing.remaining(100, 1_000_000)).isEqualTo(1000);
        pacing.started(1100);
        pacing.finished(4100);
        assertThat(pacing.remaining(4100, 1_000_000)).isEqualTo(2000);
        assertThat(pacing.remaining(4100, 0)).isNotPositive();
    }
}
