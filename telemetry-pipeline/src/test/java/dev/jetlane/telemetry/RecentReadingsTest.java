package dev.jetlane.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Arrival;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.StateCodec;
import dev.jetlane.telemetry.rows.Summary;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecentReadingsTest {
    private static final long START = 1_700_000_000_000L;

    private record Arrived(Reading reading, Arrival arrival) {
        long time() {
            return reading.eventTime().toEpochMilli();
        }
    }

    @Test
    void everyPrefixOfAnyHistoryGivesTheDefinedSummaryAlsoAcrossCheckpoints() {
        StateCodec<RecentReadings> checkpoint = new Binding().state(RecentReadings.class, RecentReadings::new);
        for (int seed = 0; seed < 400; seed++) {
            var random = new Random(seed);
            List<Arrived> history = history(random);
            var state = new RecentReadings();
            for (int count = 1; count <= history.size(); count++) {
                state.add(
                        history.get(count - 1).reading(), history.get(count - 1).arrival());
                if (random.nextInt(5) == 0) {
                    byte[] bytes = checkpoint.write(state);
                    state = checkpoint.read(bytes);
                }
                assertThat(state.summary())
                        .as("seed %d after %d", seed, count)
                        .isEqualTo(defined(history.subList(0, count)));
            }
        }
    }

    @Test
    void theOrderOfFoldingDoesNotMatter() {
        for (int seed = 0; seed < 400; seed++) {
            var random = new Random(seed);
            List<Arrived> history = history(random);
            Summary expected = defined(history);
            Collections.shuffle(history, random);
            var state = new RecentReadings();
            history.forEach(event -> state.add(event.reading(), event.arrival()));
            assertThat(state.summary()).as("seed %d", seed).isEqualTo(expected);
        }
    }

    @Test
    void aMachineThatSeldomReportsKeepsASmallState() {
        var state = new RecentReadings();
        for (int minute = 0; minute < 100; minute++) {
            state.add(
                    new Reading("M", Instant.ofEpochMilli(START + minute * 60_000L), 20, 900.0),
                    new Arrival(0, minute, START));
        }
        assertThat(new Binding()
                        .state(RecentReadings.class, RecentReadings::new)
                        .write(state))
                .hasSizeLessThan(200);
    }

    /** Dense and sparse, in and out of order, with equal times and temperatures below zero. */
    private static List<Arrived> history(Random random) {
        int step = List.of(1, 300, 1_000, 3_000, 9_000, 25_000).get(random.nextInt(6));
        int disorder = List.of(1, 2_000, 15_000).get(random.nextInt(3));
        int grain = random.nextBoolean() ? 1 : 1_000;
        var history = new ArrayList<Arrived>();
        long clock = START;
        for (int offset = 0; offset < 40; offset++) {
            clock += random.nextInt(2 * step);
            Instant time = Instant.ofEpochMilli((clock - random.nextInt(disorder)) / grain * grain);
            Double speed = random.nextInt(3) == 0 ? null : (double) random.nextInt(10_000);
            var reading = new Reading("M", time, random.nextInt(-900, 600) / 10.0, speed);
            history.add(new Arrived(reading, new Arrival(random.nextInt(3), offset, START + offset)));
        }
        return history;
    }

    /** The definition, over the whole history in the order of its arrival, with exact sums. */
    private static Summary defined(List<Arrived> history) {
        Arrived newest =
                history.stream().reduce((a, b) -> b.time() >= a.time() ? b : a).orElseThrow();
        List<Reading> recent = history.stream()
                .filter(event -> event.time() / 1000 >= newest.time() / 1000 - 9)
                .map(Arrived::reading)
                .toList();
        List<Double> temps = recent.stream().map(Reading::bitTemp).toList();
        List<Double> speeds =
                recent.stream().map(Reading::bitRPM).filter(Objects::nonNull).toList();
        return new Summary(
                "M",
                newest.time(),
                history.size(),
                newest.reading().bitTemp(),
                mean(temps),
                Collections.max(temps),
                speeds.isEmpty() ? null : mean(speeds));
    }

    private static double mean(List<Double> values) {
        return values.stream()
                        .map(BigDecimal::new)
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .doubleValue()
                / values.size();
    }
}
