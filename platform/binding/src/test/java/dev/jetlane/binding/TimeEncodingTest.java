package dev.jetlane.binding;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimeEncodingTest {
    @Test
    void instantsAreWrittenAsTheJdkWritesThem() {
        var random = new Random(1);
        TimeEncoding micros = TimeEncoding.named("timestamp-micros");
        for (long step : new long[] {1, 1000, 1_000_000, 60_000_000}) {
            for (int round = 0; round < 2000; round++) {
                long number = random.nextLong(-50_000_000_000_000_000L, 200_000_000_000_000_000L) / step * step;

                assertThat(micros.text(number))
                        .isEqualTo(Instant.EPOCH.plus(number, ChronoUnit.MICROS).toString());
            }
        }
    }
}
