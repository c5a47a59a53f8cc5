package dev.jetlane.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Application;
import dev.jetlane.api.Key;
import dev.jetlane.api.Slice;
import dev.jetlane.api.View;
import dev.jetlane.api.WindowBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowKindsTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final View<Visits> VISITS = View.named("visits", Visits.class);
    private static final View<Total> TOTALS = View.named("totals", Total.class);

    record Click(String user, Instant at) {}

    record Visits(String user, Instant end, int clicks) {}

    record Total(int clicks) {}

    static final class Clicks {
        private int count;

        void add(Click click) {
            count++;
        }

        Visits result(Slice slice) {
            return new Visits(slice.key(), slice.end(), count);
        }
    }

    private static Application window(UnaryOperator<WindowBuilder<Click>> shape) {
        return deployment -> shape.apply(deployment
                        .window("counting")
                        .from("clicks", Click.class)
                        .keyedBy(Click::user)
                        .timedBy(Click::at))
                .fold(Clicks::new, Clicks::add, Clicks::result)
                .into(VISITS);
    }

    private static final Application READERS = deployment -> {
        deployment.service("seen", "v1").serving(VISITS);
        deployment
                .view(TOTALS)
                .from(VISITS)
                .groupedBy(Visits::user)
                .total(
                        visits -> new Total(visits.clicks()),
                        (a, b) -> new Total(a.clicks() + b.clicks()),
                        (a, b) -> new Total(a.clicks() - b.clicks()));
    };

    private static void click(TestKit kit, String user, long second) {
        kit.publish("clicks", new Click(user, START.plusSeconds(second)));
    }

    @Test
    void aResultIsARowOnceItsSliceClosesAndALateEventCorrectsIt() {
        var kit = TestKit.of(window(events -> events.tumbling(MINUTE)), READERS);
        click(kit, "ann", 0);
        assertThat(kit.rows(VISITS)).isEmpty();

        kit.advance(MINUTE.multipliedBy(2));
        assertThat(kit.get("/seen/" + Key.of("ann", START)).as(Visits.class))
                .isEqualTo(new Visits("ann", START.plus(MINUTE), 1));

        click(kit, "ann", 30);
        assertThat(kit.rows(VISITS)).isEqualTo(Map.of(Key.of("ann", START), new Visits("ann", START.plus(MINUTE), 2)));
        assertThat(kit.row(TOTALS, "ann")).contains(new Total(2));
    }

    @Test
    void aRowOutlivesTheStateOfItsSlice() {
        var kit = TestKit.of(window(events -> events.tumbling(MINUTE)));
        click(kit, "ann", 0);
        kit.advance(Duration.ofDays(3));
        click(kit, "ann", 1);

        assertThat(kit.rows(VISITS).values()).containsExactly(new Visits("ann", START.plus(MINUTE), 1));
        assertThat(kit.deadLetters()).singleElement().asString().contains("Too late");
    }

    @Test
    void aKeyWithNoRoomForTheStartIsListedAsAFailure() {
        var kit = TestKit.of(window(events -> events.tumbling(MINUTE)));
        click(kit, "a".repeat(1020), 0);
        kit.advance(MINUTE.multipliedBy(2));

        assertThat(kit.rows(VISITS)).isEmpty();
        assertThat(kit.deadLetters()).singleElement().asString().contains("1 to 1024");
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Paris, 2026-03-28T23:00:00Z, 23",
        "Europe/Paris, 2026-10-24T22:00:00Z, 25",
        "America/Havana, 2026-03-08T05:00:00Z, 23",
        "America/Havana, 2026-11-01T04:00:00Z, 25",
        "Asia/Kathmandu, 2026-05-01T18:15:00Z, 24"
    })
    void aDayRunsFromMidnightToMidnightWhenTheClocksChange(ZoneId zone, Instant start, int hours) {
        var kit = TestKit.of(window(events -> events.daily(zone)));
        Instant end = start.plus(Duration.ofHours(hours));
        for (Instant at : new Instant[] {start.minusMillis(1), start, end.minusMillis(1), end}) {
            kit.advanceTo(at);
            kit.publish("clicks", new Click("ann", at));
        }
        kit.advance(Duration.ofMillis(999));
        assertThat(kit.row(VISITS, Key.of("ann", start))).isEmpty();

        kit.advance(Duration.ofMillis(1));
        assertThat(kit.rows(VISITS).values()).containsExactly(new Visits("ann", start, 1), new Visits("ann", end, 2));
    }

    @Test
    void aLateEventJoinsTwoSessionsAndTheViewsOnThemFollow() {
        var kit = TestKit.of(window(events -> events.session(MINUTE)), READERS);
        click(kit, "ann", 0);
        kit.advance(MINUTE);
        click(kit, "ann", 60);
        kit.advance(MINUTE.multipliedBy(5));
        assertThat(kit.rows(VISITS)).containsOnlyKeys(Key.of("ann", START), Key.of("ann", START.plus(MINUTE)));

        click(kit, "ann", 30);
        assertThat(kit.rows(VISITS))
                .isEqualTo(Map.of(Key.of("ann", START), new Visits("ann", START.plusSeconds(120), 3)));
        assertThat(kit.row(TOTALS, "ann")).contains(new Total(3));

        click(kit, "ann", -10);
        assertThat(kit.rows(VISITS)).containsOnlyKeys(Key.of("ann", START.minusSeconds(10)));
        assertThat(kit.row(TOTALS, "ann")).contains(new Total(4));
    }

    @Test
    void anEventNearASessionThatIsNoLongerKeptIsADeadLetter() {
        var kit = TestKit.of(window(events -> events.session(MINUTE)));
        click(kit, "ann", 0);
        // It is kept for a day from when it closes.
        kit.advance(MINUTE.multipliedBy(5));
        kit.advance(Duration.ofDays(2));
        click(kit, "ann", -59);
        click(kit, "ann", 59);
        click(kit, "ann", 60);

        assertThat(kit.deadLetters())
                .hasSize(2)
                .allMatch(letter -> letter.reason().startsWith("Too late"));
        assertThat(kit.rows(VISITS).values()).extracting(Visits::clicks).containsExactly(1, 1);
    }

    @Test
    void aSessionMayLastLongerThanItsEventsAreKept() {
        var kit = TestKit.of(window(events -> events.session(Duration.ofHours(2))));
        for (int hour = 0; hour < 72; hour++) {
            click(kit, "ann", 3600L * hour);
            kit.advance(Duration.ofHours(1));
        }
        click(kit, "ann", 1);
        kit.advance(Duration.ofHours(2));

        assertThat(kit.rows(VISITS).values()).containsExactly(new Visits("ann", START.plus(Duration.ofHours(73)), 73));
    }

    @Test
    void aJoinThatFailsIsADeadLetterAndChangesNothing() {
        var kit = TestKit.of(deployment -> deployment
                .window("few")
                .from("clicks", Click.class)
                .keyedBy(Click::user)
                .timedBy(Click::at)
                .session(MINUTE)
                .fold(
                        Clicks::new,
                        (clicks, click) -> {
                            clicks.add(click);
                            Objects.checkIndex(clicks.count, 3);
                        },
                        Clicks::result)
                .into(VISITS));
        kit.advance(MINUTE.multipliedBy(5));
        click(kit, "ann", 0);
        click(kit, "ann", 100);
        click(kit, "ann", 50);
        click(kit, "ann", 101);
        kit.advance(MINUTE.multipliedBy(5));

        assertThat(kit.deadLetters()).singleElement().asString().contains("00:00:50Z");
        assertThat(kit.rows(VISITS).values()).extracting(Visits::clicks).containsExactly(1, 2);
    }

    @Test
    void mistakesAreRefusedWithTheRemedy() {
        assertThatThrownBy(() -> TestKit.of(window(events -> events.session(Duration.ZERO))))
                .hasMessageContaining("a gap from 1 ms");
        assertThatThrownBy(() -> TestKit.of(window(events -> events))).hasMessageContaining("call one of tumbling");
        assertThatThrownBy(() ->
                        TestKit.of(window(events -> events.tumbling(MINUTE).daily(ZoneId.of("UTC")))))
                .hasMessageContaining("call just one of");
        Application unlike = deployment -> deployment
                .window("counting")
                .from("clicks", Click.class)
                .keyedBy(Click::user)
                .tumbling(MINUTE)
                .fold(Clicks::new, Clicks::add, (clicks, slice) -> clicks.count)
                .into(VISITS);
        assertThatThrownBy(() -> TestKit.of(unlike)).hasMessageContaining("makes a java.lang.Integer, but a row of");
        Application same = deployment -> deployment
                .view(VISITS)
                .from("visits", Visits.class)
                .keyedBy(Visits::user)
                .latest(visits -> visits);
        assertThatThrownBy(() -> TestKit.of(same, window(events -> events.tumbling(MINUTE))))
                .hasMessageContaining("'visits v1' is declared twice");
    }
}
