package dev.jetlane.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.api.Context;
import dev.jetlane.api.Events;
import dev.jetlane.api.View;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.operator.Frontier;
import dev.jetlane.engine.operator.SliceKeys;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Letter;
import dev.jetlane.engine.stored.LetterCursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/**
 * Seeded runs with crashes, in which writers hear of erasures late and at different moments. What is left must be what the
 * events after each key's last erasure give, and what a rebuild gives.
 */
class ErasureSimulationTest {

    private static final long NOW = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final Frontier END = new Frontier(NOW + 100_000, NOW, Long.MAX_VALUE);
    private static final int KEYS = 6;

    record Step(String key, int value) {}

    record Seen(List<Integer> values) {}

    static final class Log {
        private final List<Integer> values = new ArrayList<>();

        void add(Step step) {
            values.add(step.value());
            if (step.value() % 13 == 0) {
                throw new IllegalArgumentException("unlucky");
            }
        }

        Seen sorted() {
            return new Seen(values.stream().sorted().toList());
        }
    }

    private static final View<Seen> LOGS = View.named("logs", Seen.class);

    enum Kind {
        FOLD(deployment ->
                deployment.view(LOGS).from("in", Step.class).keyedBy(Step::key).fold(Log::new, Log::add, Log::sorted)),
        TIMERS(deployment -> deployment
                .view(LOGS)
                .state(Log::new, Log::sorted)
                .on(Events.from("in", Step.class).keyedBy(Step::key), (log, step, context) -> {
                    log.add(step);
                    context.after("later", Duration.ofDays(1));
                    context.emit("out", context.key(), step.value());
                })
                .onTimer((log, name, context) -> {})),
        COMMANDS(deployment -> deployment
                .view(LOGS)
                .state(Log::new, Log::sorted)
                .decide(
                        Step.class,
                        (Log log, Step step) -> step,
                        "in",
                        Step.class,
                        (Log log, Step step, Context context) -> log.add(step))),
        SLICES(deployment -> deployment
                .window("logs")
                .from("in", Step.class)
                .keyedBy(Step::key)
                .tumbling(Duration.ofSeconds(10))
                .fold(Log::new, Log::add, (log, slice) -> log.sorted())
                .into(LOGS)),
        SESSIONS(deployment -> deployment
                .window("logs")
                .from("in", Step.class)
                .keyedBy(Step::key)
                .session(Duration.ofSeconds(10))
                .fold(Log::new, Log::add, (log, slice) -> log.sorted())
                .into(LOGS));

        @SuppressWarnings("ImmutableEnumChecker") // A declaration has no state.
        final Application application;

        Kind(Application application) {
            this.application = application;
        }
    }

    static Stream<Arguments> runs() {
        return Stream.of(Kind.values())
                .flatMap(kind -> LongStream.range(0, 15).mapToObj(seed -> Arguments.of(kind, seed)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void onlyEventsAfterAKeysErasureCount(Kind kind, long seed) {
        var random = new Random(seed);
        Plan<?> plan = Plans.of(kind.application);
        var broker = new SimulatedBroker(1 + random.nextInt(3), 1 + random.nextInt(6));
        var cuts = new HashMap<String, long[]>();
        SimulatedRun<?> run = new SimulatedRun<>(plan, broker, null, random);
        for (int value = 1; value <= 200; value++) {
            String key = "person-" + random.nextInt(KEYS);
            String step = "{'key':'%s','value':%d}".formatted(key, value);
            if (kind == Kind.COMMANDS) {
                run.decide(
                        AskedCommand.of(
                                key,
                                "id" + value,
                                true,
                                "Step",
                                step.replace('\'', '"').getBytes(UTF_8)),
                        NOW + value);
            } else {
                broker.append(
                        random.nextInt(broker.ends.length),
                        NOW + value,
                        null,
                        random.nextInt(20) == 0 ? step.replace("}", ",") : step);
            }
            for (int steps = random.nextInt(12); steps > 0; steps--) {
                run.step(NOW + value);
            }
            if (random.nextInt(15) == 0) {
                cuts.put(key, broker.ends.clone());
                broker.erase(key, NOW + value);
            }
            if (random.nextInt(30) == 0) {
                run.crash();
                run = new SimulatedRun<>(plan, broker, null, random);
            }
        }
        run.finish(NOW + 1000, END);
        run.finish(NOW + 1000, END);
        cuts.put("person-0", broker.ends.clone());
        broker.erase("person-0", NOW + 1000);
        run.finish(NOW + 1000, END);

        Map<String, String> expected = rowsAfter(cuts, broker);
        assertThat(byKey(broker.rows(plan))).isEqualTo(expected);
        assertThat(broker.outputs.stream()
                        .filter(output -> output.topic().equals("out"))
                        .map(output -> new String(output.value(), UTF_8)))
                .doesNotHaveDuplicates();
        assertThat(broker.checkpoint().sum(shard -> shard.counts().timers()))
                .isEqualTo(kind == Kind.TIMERS ? expected.size() : 0);

        int end = broker.letters.size();
        while (broker.checkpoint().least().letters().order() == 0) {
            run.crash();
            run = new SimulatedRun<>(plan, broker, null, random);
            run.order(new LetterCursor(1, true, true, "", 0, end, null));
            for (int steps = random.nextInt(60); steps > 0; steps--) {
                run.step(NOW + 2000);
            }
            run.crash();
            run = new SimulatedRun<>(plan, broker, null, random);
            run.finish(NOW + 2000, END);
        }
        List<String> letters = texts(broker.letters.subList(end, broker.letters.size()));
        assertThat(letters)
                .containsExactlyInAnyOrderElementsOf(texts(broker.letters.subList(0, end).stream()
                        .filter(letter -> counts(letter.source(), cuts))
                        .toList()));

        run.rewrite(NOW + 3000);
        assertThat(broker.blocks().map(block -> new String(block, ISO_8859_1)))
                .noneMatch(block -> block.contains("person-0"));
        assertThat(byKey(broker.rows(plan))).isEqualTo(expected);

        SimulatedBroker rebuilt = broker.forAnotherVersion(1 + random.nextInt(6));
        new SimulatedRun<>(plan, rebuilt, null, random).finish(NOW + 4000, END);
        assertThat(byKey(rebuilt.rows(plan))).isEqualTo(expected);
        assertThat(texts(rebuilt.letters)).containsExactlyInAnyOrderElementsOf(letters);
    }

    private static Map<String, String> rowsAfter(Map<String, long[]> cuts, SimulatedBroker broker) {
        var values = new TreeMap<String, Set<Integer>>();
        broker.partitions.stream()
                .flatMap(List::stream)
                .filter(record -> counts(record, cuts) && text(record).endsWith("}"))
                .map(record -> JsonMapper.shared().readValue(record.value(), Step.class))
                .filter(step -> step.value() % 13 != 0)
                .forEach(step -> values.computeIfAbsent(step.key(), any -> new TreeSet<>())
                        .add(step.value()));
        var rows = new HashMap<String, String>();
        values.forEach(
                (key, all) -> rows.put(key, "{'values':%s}".formatted(all).replace(" ", "")));
        return rows;
    }

    private static boolean counts(SourceRecord record, Map<String, long[]> cuts) {
        long[] cut = cuts.get(text(record).split("\"", -1)[3]);
        return cut == null || record.offset() >= cut[record.partition()];
    }

    /** All events fall into one slice or session, so a window has one row for each key too. */
    private static Map<String, String> byKey(Map<String, String> rows) {
        return rows.entrySet().stream()
                .collect(Collectors.toMap(row -> SliceKeys.keyIn(row.getKey()), Map.Entry::getValue));
    }

    private static List<String> texts(List<Letter> letters) {
        return letters.stream().map(letter -> text(letter.source())).toList();
    }

    private static String text(SourceRecord record) {
        return new String(record.value(), UTF_8);
    }
}
