package dev.jetlane.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Functions;
import dev.jetlane.api.View;
import dev.jetlane.api.ViewBuilder;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.operator.Frontier;
import dev.jetlane.engine.plan.CarryOverCheck;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.LetterCursor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operators make of events, at a time that the test sets. */
class OperatorsTest {
    private static final long NOW = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final SimulatedBroker broker = new SimulatedBroker(2, 2);
    private final Random random = new Random(1);
    private Plan<?> plan;

    record Move(String id, int amount) {}

    record Stock(int stock, int each) {}

    record Level(String id, Instant at, String note) {}

    static final class Count {
        private int stock;

        void add(Move move) {
            stock += move.amount();
        }

        Stock row() {
            return new Stock(stock, 100 / stock);
        }
    }

    private static ViewBuilder<Move, Stock> stocks(Deployment deployment) {
        return deployment
                .view(View.named("stocks", Stock.class))
                .from("in", Move.class)
                .keyedBy(Move::id);
    }

    private static ViewBuilder<Level, Level> levels(Deployment deployment) {
        return deployment
                .view(View.named("levels", Level.class))
                .from("in", Level.class)
                .keyedBy(Level::id)
                .deleteOnNull();
    }

    private Map<String, String> rowsAt(long now, long oldestLetter) {
        new SimulatedRun<>(plan, broker, null, random).finish(now, new Frontier(now, now, oldestLetter));
        return broker.rows(plan);
    }

    private Map<String, String> rows() {
        return rowsAt(NOW, Long.MAX_VALUE);
    }

    private void move(int amount) {
        broker.append(0, NOW, null, "{'id':'a','amount':%d}".formatted(amount));
    }

    private long failures() {
        return broker.checkpoint().sum(shard -> shard.counts().failures());
    }

    private void replayAll(long now) {
        LetterCursor before = broker.checkpoint().furthest().letters();
        var order = new LetterCursor(before.order() + 1, true, "", before.end(), broker.letters.size(), null);
        while (broker.checkpoint().least().letters().order() < order.order()) {
            var run = new SimulatedRun<>(plan, broker, null, random);
            run.order(order);
            run.finish(now, Frontier.START);
        }
    }

    @Test
    void rowThatCannotBeMadeLosesNoEvent() {
        plan = Plans.of(deployment -> stocks(deployment).fold(Count::new, Count::add, Count::row));
        move(5);
        assertThat(rows()).containsEntry("a", "{'stock':5,'each':20}");
        move(-5);
        assertThat(rows()).isEmpty();
        assertThat(failures()).isOne();
        move(7);
        assertThat(rows()).containsEntry("a", "{'stock':7,'each':14}");
        assertThat(failures()).isZero();
        assertThat(broker.letters).isEmpty();
    }

    @Test
    void rowFunctionThatChangesItsStateChangesNothingStored() {
        plan = Plans.of(
                deployment -> stocks(deployment).fold(Count::new, Count::add, count -> new Stock(count.stock++, 0)));
        for (int total = 1; total <= 3; total++) {
            move(1);
            assertThat(rows()).containsEntry("a", "{'stock':%d,'each':0}".formatted(total));
        }
    }

    @Test
    void rowExpiresOnlyOnceEverythingBeforeItsTimeIsRead() {
        plan = Plans.of(deployment ->
                stocks(deployment).expireAfter(Duration.ofSeconds(6)).fold(Count::new, Count::add, Count::row));
        move(1000);
        rows();
        move(40);
        assertThat(rowsAt(NOW + 10_000, Long.MAX_VALUE).get("a")).contains("1040");
        assertThat(rowsAt(NOW + 20_000, Long.MAX_VALUE)).isEmpty();
    }

    @Test
    void timesKeepTheirPrecision() {
        plan = Plans.of(deployment -> levels(deployment).timedBy(Level::at).latest());
        broker.append(0, NOW, null, "{'id':'a','at':'2025-03-04T10:00:07.574714Z','note':'newer'}");
        rows();
        broker.append(0, NOW, null, "{'id':'a','at':'2025-03-04T10:00:07.574713Z','note':'older'}");
        assertThat(rows().get("a")).contains("newer");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8",
                "\"8\"",
                "{\"id\":8}",
                "{\"schema\":{},\"payload\":{\"id\":8}}",
                "{\"region\":\"eu\",\"id\":\"8\"}"
            })
    void deletionFindsItsRowHoweverItsKeyIsSpelled(String recordKey) {
        plan = Plans.of(deployment -> levels(deployment).latest());
        broker.append(0, NOW, recordKey, "{'id':'8'}");
        assertThat(rows()).containsKey("8");
        broker.append(0, NOW, recordKey, null);
        assertThat(rows()).isEmpty();
        assertThat(broker.letters).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"order-7", "\"other\"", "{\"id\":\"other\"}", "{\"a\":1,\"b\":2}"})
    void deletionWhoseRowCannotBeToldIsADeadLetter(String recordKey) {
        plan = Plans.of(deployment -> levels(deployment).latest());
        broker.append(0, NOW, "other", "{'id':'other'}");
        broker.append(0, NOW, recordKey, "{'id':'8'}");
        rows();
        broker.append(0, NOW, recordKey, null);
        assertThat(rows()).containsOnlyKeys("8", "other");
        assertThat(broker.letters)
                .singleElement()
                .matches(letter -> letter.reason().contains("which row"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void replayOfALetterOlderThanADeletionLeavesItDeleted(boolean latest) {
        var picky = new AtomicBoolean(true);
        plan = Plans.of(deployment -> {
            Functions.Extract<Move, Stock> row = move -> new Stock(move.amount(), picky.get() ? 1 / move.amount() : 0);
            if (latest) {
                stocks(deployment).deleteOnNull().latest(row);
            } else {
                stocks(deployment).deleteOnNull().reduce(row, (earlier, later) -> later);
            }
        });
        move(0);
        broker.append(0, NOW, "a", null);
        rows();
        rowsAt(NOW + 20 * DAY, NOW);
        picky.set(false);
        replayAll(NOW + 20 * DAY);
        assertThat(broker.rows(plan)).isEmpty();
        assertThat(broker.letters).hasSize(1);

        rowsAt(NOW + 21 * DAY, Long.MAX_VALUE);
        assertThat(broker.checkpoint().sum(shard -> shard.counts().entries())).isZero();
    }

    private void window(Functions.Finish<Count, Object> result) {
        plan = Plans.of(deployment -> deployment
                .window("sums")
                .from("in", Move.class)
                .keyedBy(Move::id)
                .tumbling(Duration.ofSeconds(1))
                .fold(Count::new, Count::add, result)
                .to("out"));
    }

    private List<String> resultsAt(long now) {
        rowsAt(now, Long.MAX_VALUE);
        return broker.outputs.stream()
                .map(output -> (output.value() == null ? null : new String(output.value(), UTF_8)) + " #"
                        + output.headers().get("jetlane.window.revision"))
                .toList();
    }

    @Test
    void lateEventCorrectsOrWithdrawsAResultUntilTheHorizon() {
        window((count, slice) -> count.stock == 0 ? null : count.stock);
        move(5);
        resultsAt(NOW + 5000);
        for (int amount : new int[] {0, 2, -7}) {
            move(amount);
            resultsAt(NOW + 6000);
        }
        assertThat(resultsAt(NOW + 2 * DAY)).containsExactly("5 #null", "7 #1", "null #2");
        move(1);
        assertThat(resultsAt(NOW + 2 * DAY)).hasSize(3);
        assertThat(broker.letters)
                .singleElement()
                .matches(letter -> letter.reason().startsWith("Too late"));
    }

    @Test
    void resultThatFailedIsPublishedByAReplay() {
        var broken = new AtomicBoolean(true);
        window((count, slice) -> count.stock / (broken.get() ? 0 : 1));
        move(5);
        resultsAt(NOW + 5000);
        assertThat(resultsAt(NOW + 5 * DAY)).isEmpty();
        assertThat(failures()).isOne();
        broken.set(false);
        while (failures() > 0) {
            replayAll(NOW + 5 * DAY);
        }
        assertThat(resultsAt(NOW + 5 * DAY)).containsExactly("5 #null");
    }

    @Test
    void carryOverIsRefusedForOtherKeysOrOtherLatestRows() {
        Application old = deployment -> levels(deployment).latest();
        Function<Application, String> refusal =
                next -> org.assertj.core.api.Assertions.catchThrowable(() -> CarryOverCheck.require(
                                        Plans.of(old),
                                        Plans.of(next),
                                        CarryOverCheck.probes(Plans.spec(old), Plans.spec(next))))
                                instanceof Unreadable refused
                        ? refused.reason()
                        : "";

        assertThat(refusal.apply(deployment ->
                        levels(deployment).keyedBy(level -> level.id()).latest(level -> level)))
                .isEmpty();
        assertThat(refusal.apply(
                        deployment -> levels(deployment).keyedBy(Level::note).latest()))
                .contains("same keys");
        assertThat(refusal.apply(deployment -> levels(deployment)
                        .keyedBy(level -> level.id().toLowerCase(Locale.ROOT))
                        .latest()))
                .contains("same keys");
        assertThat(refusal.apply(
                        deployment -> levels(deployment).latest(level -> new Level(level.id(), level.at(), ""))))
                .contains("other rows");
    }
}
