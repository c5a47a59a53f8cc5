package dev.jetlane.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Events;
import dev.jetlane.api.View;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KitErasureTest {

    record Visit(String person, int minutes) {}

    record Minutes(long minutes) {}

    static final class Tally {
        private long minutes;
    }

    private static final View<Minutes> PEOPLE = View.named("people", Minutes.class);
    private static final View<Minutes> ALL = View.named("all", Minutes.class);
    private static final View<Minutes> HOURS = View.named("hours", Minutes.class);

    private final TestKit kit = TestKit.of(deployment -> {
        deployment
                .view(PEOPLE)
                .changesTo("people-rows")
                .state(Tally::new, tally -> new Minutes(tally.minutes))
                .on(Events.from("visits", Visit.class).keyedBy(Visit::person), (tally, visit, context) -> {
                    tally.minutes += visit.minutes();
                    context.after("missed", Duration.ofDays(1));
                })
                .onTimer((tally, name, context) -> context.emit("reminders", context.key(), name));
        deployment
                .view(ALL)
                .from(PEOPLE)
                .groupedBy(row -> "all")
                .total(
                        row -> row,
                        (a, b) -> new Minutes(a.minutes() + b.minutes()),
                        (a, b) -> new Minutes(a.minutes() - b.minutes()));
        deployment
                .window("hours")
                .from("visits", Visit.class)
                .keyedBy(Visit::person)
                .tumbling(Duration.ofHours(1))
                .fold(
                        Tally::new,
                        (tally, visit) -> tally.minutes += visit.minutes(),
                        (tally, slice) -> new Minutes(tally.minutes))
                .into(HOURS);
    });

    @Test
    void aKeyLeavesWithItsShareTimersAndLettersAndThenCountsAfresh() {
        for (String person : List.of("ann", "bob")) {
            kit.publish("visits", new Visit(person, 5));
            kit.publish("visits", "{\"person\":\"%s\",\"minutes\":\"long\"}".formatted(person));
        }
        kit.erase(PEOPLE, "ann");

        assertThat(kit.rows(PEOPLE)).containsOnlyKeys("bob");
        assertThat(kit.row(ALL, "all")).contains(new Minutes(5));
        assertThat(kit.published("people-rows")).last().isEqualTo(new Published("ann", "", kit.now()));
        assertThat(kit.deadLetters())
                .filteredOn(letter -> letter.toString().contains("ann\""))
                .hasSize(1)
                .allMatch(letter -> letter.toString().contains("hours"));
        kit.advance(Duration.ofDays(2));
        assertThat(kit.published("reminders")).extracting(Published::key).containsExactly("bob");

        kit.publish("visits", new Visit("ann", 2));
        assertThat(kit.row(PEOPLE, "ann")).contains(new Minutes(2));
    }

    @Test
    void aWindowLosesAllRowsAndOpenSlicesOfAKey() {
        kit.publish("visits", new Visit("ann", 5));
        kit.publish("visits", new Visit("bob", 5));
        kit.advance(Duration.ofHours(2));
        kit.publish("visits", new Visit("ann", 7));
        assertThatThrownBy(() -> kit.erase(HOURS, kit.rows(HOURS).firstKey())).hasMessageContaining("without the time");

        kit.erase(HOURS, "ann");
        kit.advance(Duration.ofHours(2));
        assertThat(kit.rows(HOURS)).containsOnlyKeys("bob/2026-01-01T00:00:00Z");
    }

    @Test
    void aViewOnAViewNamesItsSource() {
        assertThatThrownBy(() -> kit.erase(ALL, "all")).hasMessageContaining("built on people");
    }
}
