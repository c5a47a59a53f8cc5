package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.json;
import static dev.jetlane.gateway.JsonApi.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.TopicClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which event makes a row, and what removes one. */
@ExtendWith(LocalStack.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RowRulesTest {
    private static final String ITEM = "{'id':'%s','name':'%s'}";
    private static final String MOVE = "{'id':'%s','units':%d}";

    private final LocalStack stack;
    private final JsonApi api;
    private final Deployed deployed;
    private final KafkaProducer<String, String> producer;

    RowRulesTest(LocalStack stack) {
        this.stack = stack;
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
        producer = new TopicClient(stack).producer(Map.of());
    }

    @BeforeAll
    void deploy() {
        deployed.deploy(RowApps.Views.class, Map.of(), "");
    }

    @AfterAll
    void undeploy() {
        producer.close();
        deployed.close();
    }

    @Test
    void latestRanksByTimesFinerThanAMillisecond() {
        String stamped = "{'id':'%s','name':'%s','at':'2020-03-01T10:00:07.%sZ'}";
        String winner = stamped.formatted("%s", "newer", "574714");
        String loser = stamped.formatted("%s", "older", "574713");
        api.awaitRead("rules_timed", api.publish("rules-timed", winner.formatted("apart")));

        api.awaitRead(
                "rules_timed",
                api.publish(
                        "rules-timed",
                        loser.formatted("apart"),
                        winner.formatted("together"),
                        loser.formatted("together")));

        for (String id : List.of("apart", "together")) {
            assertThat(api.get("/api/views/rules_timed/" + id)).isEqualTo(json(winner.formatted(id)));
        }
    }

    @Test
    void aDeletionFindsItsRowUnderAnyFormOfRecordKeyOrIsADeadLetter() {
        Map<String, String> byRecordKey = Map.of(
                "'k1'", ITEM.formatted("k1", "quoted"),
                "{'id':8}", "{'id':8,'name':'object'}",
                "k2", ITEM.formatted("k2", "plain"));
        byRecordKey.forEach((key, value) -> send("rules-items", key, value, Instant.now()));
        eventually(() -> assertThat(api.get("/api/views/rules_by_id")).hasSize(3));

        byRecordKey.keySet().forEach(key -> send("rules-items", key, null, Instant.now()));

        eventually(() -> assertThat(api.get("/api/views/rules_by_id")).isEmpty());
        deployed.awaitLetters("rules_by_id", "v1", List.of());
        eventually(() -> assertThat(api.get("/api/dead-letters/rules_by_name").findValuesAsString("key"))
                .containsExactlyInAnyOrder("\"k1\"", "{\"id\":8}", "k2"));
        assertThat(api.get("/api/views/rules_by_name")).hasSize(3);
    }

    @Test
    void aRowThatCannotBeMadeIsMissingWithOneLetterUntilItCanBe() {
        String seven = "{'stock':7,'each':10}";
        api.publish(
                "rules-moves",
                MOVE.formatted("together", 5),
                MOVE.formatted("together", -5),
                MOVE.formatted("together", 7));
        api.awaitRow("rules_shares/together", seven);
        api.publish("rules-moves", MOVE.formatted("apart", 5));
        api.awaitRow("rules_shares/apart", "{'stock':5,'each':14}");
        assertThat(api.letters("rules_shares")).isEmpty();

        for (int units : List.of(-5, 0)) {
            api.awaitRead("rules_shares", api.publish("rules-moves", MOVE.formatted("apart", units)));
            stack.get("/api/views/rules_shares/apart").problem(404);
            eventually(() -> {
                assertThat(api.get("/api/dead-letters/rules_shares").findValuesAsString("reason"))
                        .singleElement()
                        .asString()
                        .contains("/ by zero");
                assertThat(deployed.status("rules_shares").path("deadLetters").asInt())
                        .isEqualTo(1);
            });
        }
        // Its events are in the state already, so a replay has nothing to add.
        api.replay("rules_shares");
        api.publish("rules-moves", MOVE.formatted("apart", 7));

        api.awaitRow("rules_shares/apart", seven);
        deployed.awaitLetters("rules_shares", "v1", List.of());
    }

    @Test
    void theFirstEventOfATopicThatIsMadeAgainIsTheLatest() {
        api.publish(
                "rules-reborn", ITEM.formatted("a", "first"), ITEM.formatted("b", "kept"), ITEM.formatted("a", "last"));
        api.awaitRow("rules_reborn/a", ITEM.formatted("a", "last"));

        new TopicClient(stack).delete("rules-reborn");
        eventually(() -> api.call("PUT", "/api/topics/rules-reborn", "{'partitions':1}"));
        api.publish("rules-reborn", ITEM.formatted("a", "reborn"));

        api.awaitRow("rules_reborn/a", ITEM.formatted("a", "reborn"));
        api.awaitRow("rules_reborn/b", ITEM.formatted("b", "kept"));
    }

    @Test
    void aReplayedLetterThatIsOlderThanADeletionBringsNoRowBack() {
        List<String> views = List.of("rules_fussy_latest", "rules_fussy_reduce");
        Instant daysAgo = Instant.now().minus(Duration.ofDays(3));
        Toggle.whileOn(RowApps.REFUSING, () -> {
            send("rules-fussy", "gone", ITEM.formatted("gone", "taken"), daysAgo);
            send("rules-fussy", "gone", ITEM.formatted("gone", "refused"), daysAgo.plusSeconds(1));
            send("rules-fussy", "gone", null, daysAgo.plusSeconds(2));
            send("rules-fussy", "kept", ITEM.formatted("kept", "refused"), Instant.now());
            views.forEach(view -> eventually(() -> assertThat(api.letters(view)).hasSize(2)));
        });

        for (String view : views) {
            api.replay(view);

            api.awaitRow(view + "/kept", ITEM.formatted("kept", "refused"));
            deployed.awaitLetters(view, "v1", List.of());
            stack.get("/api/views/" + view + "/gone").problem(404);
        }
    }

    @Test
    void aRowWhoseEventsKeptComingOutlivesAnOutageLongerThanItsExpiry() {
        long start = 1_000_000;
        Duration pace = Duration.ofMillis(100);
        api.publish("rules-expiring", MOVE.formatted("idle", 1), MOVE.formatted("busy", start));
        try (var events =
                new Repeating(pace, () -> send("rules-expiring", "busy", MOVE.formatted("busy", 1), Instant.now()))) {
            eventually(() -> assertThat(busyUnits()).isGreaterThan(start));

            stack.restartMember(
                    () -> events.awaitMore(RowApps.IDLE_LIFE.plusSeconds(1).dividedBy(pace)));

            long sent = events.done();
            eventually(() -> assertThat(busyUnits()).isGreaterThanOrEqualTo(start + sent));
            assertThat(busyUnits()).isLessThanOrEqualTo(start + events.done() + 1);
            api.awaitNoRow("rules_expiring/idle");
        }
        eventually(() -> assertThat(api.get("/api/status").path("waitingFor")).isEmpty());
    }

    private long busyUnits() {
        return api.get("/api/views/rules_expiring/busy").path("units").asLong();
    }

    private void send(String topic, String key, @Nullable String value, Instant time) {
        TopicClient.send(
                producer,
                new ProducerRecord<>(topic, 0, time.toEpochMilli(), quoted(key), value == null ? null : quoted(value)));
    }
}
