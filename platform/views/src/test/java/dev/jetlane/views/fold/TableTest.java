package dev.jetlane.views.fold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.View;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
    private static final long NOW = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    record Step(String key, int value) {}

    record Seen(List<Integer> values) {}

    /** Throws on 13 after changing itself, and cannot show a row that ends with 7. */
    static final class Log {
        private final List<Integer> values = new ArrayList<>();

        void add(Step step) {
            values.add(step.value());
            if (step.value() == 13) {
                throw new StackOverflowError();
            }
        }

        Seen seen() {
            if (values.get(values.size() - 1) == 7) {
                throw new IllegalStateException("seven");
            }
            return new Seen(values);
        }
    }

    private static Table<?> table(Application application) {
        return Table.of(Deployment.of(List.of(application), Map.of()).folds().get(0), new Binding());
    }

    private static <E> boolean add(Table<E> table, String key, int value, long time, boolean careful) {
        byte[] json = "{\"key\":\"%s\",\"value\":%d}".formatted(key, value).getBytes(UTF_8);
        try {
            table.add(table.read(new Input(null, json, 0, 0, time), NOW), careful);
            return true;
        } catch (Unreadable e) {
            return false;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void rowsHoldExactlyTheAcceptedEventsThroughRewindsAndRestores(long seed) {
        Application logs = deployment -> deployment
                .view(View.named("logs", Seen.class))
                .from("steps", Step.class)
                .keyedBy(Step::key)
                .fold(Log::new, Log::add, Log::seen);
        var random = new Random(seed);
        Table<?> table = table(logs);
        var stored = new HashMap<String, Change>();
        var expected = new HashMap<String, List<Integer>>();
        int rewinds = 0;
        for (long stamp = 1; stamp <= 60; stamp++) {
            List<Step> batch = Stream.generate(() -> new Step("k" + random.nextInt(6), random.nextInt(30)))
                    .limit(random.nextInt(12))
                    .toList();
            var accepted = new ArrayList<Step>();
            Staged staged = null;
            for (boolean careful = false; staged == null; careful = true) {
                try {
                    accepted.clear();
                    for (Step step : batch) {
                        if (add(table, step.key(), step.value(), NOW, careful)) {
                            accepted.add(step);
                        }
                    }
                    staged = table.stage(stamp);
                } catch (Rewind e) {
                    assertThat(careful).isFalse();
                    table.rewind();
                    rewinds++;
                }
            }
            assertThat(accepted)
                    .noneMatch(step -> step.value() == 13)
                    .containsAll(batch.stream()
                            .filter(step -> step.value() != 13 && step.value() != 7)
                            .toList());
            accepted.forEach(step -> expected.computeIfAbsent(step.key(), key -> new ArrayList<>())
                    .add(step.value()));
            staged.changes()
                    .forEach(change -> stored.put(change.key(), Change.fromLog(change.logKey(), change.entry())));
            if (random.nextInt(10) == 0) {
                table = table(logs);
                stored.values().forEach(table::restore);
            }
        }
        assertThat(rewinds).isPositive();
        assertThat(table.rows()).isEqualTo(expected.size());
        expected.forEach((key, values) -> assertThat(
                        UTF_8.decode(Entry.row(stored.get(key).entry())).toString())
                .isEqualTo("{\"values\":" + values.toString().replace(" ", "") + "}"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void slidingSlicesHoldTheEventsThatTheyCover(long seed) {
        Table<?> table = table(deployment -> deployment
                .window("slices")
                .from("steps", Step.class)
                .keyedBy(Step::key)
                .sliding(Duration.ofMillis(50), Duration.ofMillis(20))
                .allowedLateness(Duration.ofMillis(30))
                .fold(Log::new, Log::add, (log, slice) -> log.values.toString())
                .to("out"));
        var random = new Random(seed);
        var expected = new HashMap<String, List<Integer>>();
        var results = new ArrayList<Staged.Result>();
        for (long clock = 100; clock < 1000; clock++) {
            long time = clock - random.nextInt(30);
            String key = "k" + random.nextInt(3);
            int value = random.nextInt(30);
            assertThat(add(table, key, value, time, true)).isEqualTo(value != 13);
            for (long start = 0; start <= time && value != 13; start += 20) {
                if (time < start + 50) {
                    expected.computeIfAbsent(key + "@" + start, slice -> new ArrayList<>())
                            .add(value);
                }
            }
            table.advance(clock);
            if (random.nextInt(25) == 0) {
                results.addAll(table.stage(clock).results());
            }
        }
        assertThat(add(table, "k0", 1, 800, true)).isFalse();
        table.advance(2000);
        results.addAll(table.stage(2000).results());
        assertThat(results)
                .extracting(result -> result.slice().key() + "@"
                        + result.slice().start().toEpochMilli() + "=" + new String(result.value(), UTF_8))
                .containsExactlyInAnyOrderElementsOf(
                        expected.entrySet().stream().map(Object::toString).toList());
    }

    @Test
    void stateThatCannotBeRestoredIsRefusedAtOnce() {
        assertThatThrownBy(() -> table(deployment -> deployment
                        .view(View.named("logs", Seen.class))
                        .from("steps", Step.class)
                        .keyedBy(Step::key)
                        .fold(ArrayList<Integer>::new, (list, step) -> list.add(step.value()), Seen::new)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("state class");
    }
}
