package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.quoted;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.TopicClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** The last result of each key and slice is the true one, however events came and whenever the window was deployed. */
@ExtendWith(LocalStack.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WindowResultsTest {
    private static final String REVISION = "jetlane.window.revision";
    private static final Instant PAST = Instant.parse("2020-01-01T00:00:00Z");

    private final JsonApi api;
    private final Deployed deployed;
    private final TopicClient topics;

    private record Sent(String key, Instant at) {
        String json() {
            return "{'key':'%s','at':'%s','tags':[]}".formatted(key, at);
        }

        String slice(ChronoUnit size) {
            return key + " " + at.truncatedTo(size);
        }
    }

    WindowResultsTest(LocalStack stack) {
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
        topics = new TopicClient(stack);
    }

    @BeforeAll
    void deploy() {
        deployed.deploy(WindowApps.Standing.class, Map.of(), "");
    }

    @AfterAll
    void undeploy() {
        deployed.close();
    }

    @Test
    void anUploadThatComesAfterTheClockClosedItsSliceCorrectsTheResult() {
        Instant start = Instant.now().truncatedTo(SECONDS).minusSeconds(10);
        List<Sent> events = series("a", start, Duration.ofMillis(100), 50);
        publish("win_uploads", events.subList(0, 25));
        awaitCounts("win_uploads", SECONDS, events.subList(0, 25));

        publish("win_uploads", events.subList(25, 50));
        publish("win_uploads", List.of(new Sent(WindowApps.CLOCK, Instant.now())));

        awaitCounts("win_uploads", SECONDS, events);
        assertThat(results("win_uploads").get("a " + start.plusSeconds(2)))
                .startsWith("5")
                .endsWith("10");
        assertThat(results("win_uploads").get("a " + start)).containsExactly("10");
    }

    @Test
    void aLongSeriesFollowedByYearsOlderOnesInOneCallCountsAlikeBeforeAndAfterTheDeploy() {
        var events =
                new ArrayList<>(series("recent", Instant.parse("2014-01-01T00:00:00Z"), Duration.ofMinutes(5), 12_000));
        for (int step = 0; step < 2_000; step++) {
            for (int mote = 1; mote <= 4; mote++) {
                events.add(new Sent(
                        "mote-" + mote, Instant.parse("2010-05-09T00:00:00Z").plusSeconds(5L * step)));
            }
        }
        publish("win_series", events);

        awaitCountsWheneverDeployed("win_series", events);

        // A slower broker would have let the windows run dry before the end of that call.
        List<Sent> tail = series("mote-1", Instant.parse("2010-05-09T02:50:00Z"), Duration.ofSeconds(5), 500);
        publish("win_series", tail);
        events.addAll(tail);
        Stream.of("win_series", "win_series_after").forEach(window -> awaitCounts(window, HOURS, events));
    }

    @Test
    void shuffledEventsInSeededBatchesCountAlikeBeforeAndAfterTheDeploy() {
        var random = new Random(11);
        var events = new ArrayList<Sent>();
        for (int i = 0; i < 600; i++) {
            events.add(new Sent("k" + random.nextInt(6), PAST.plusSeconds(random.nextInt(8 * 3600))));
        }
        for (int from = 0, to; from < events.size(); from = to) {
            to = Math.min(events.size(), from + 1 + random.nextInt(80));
            publish("win_shuffled", events.subList(from, to));
            if (from < 300 && to >= 300) {
                closeAll("win_shuffled");
                awaitCounts("win_shuffled", HOURS, events.subList(0, to));
            }
        }

        awaitCountsWheneverDeployed("win_shuffled", events);
    }

    @Test
    void anEventFromAFastClockMakesNoHonestEventLate() {
        Instant hourAgo = Instant.now().truncatedTo(SECONDS).minus(1, HOURS);
        List<Sent> honest = series("a", hourAgo, Duration.ofMillis(50), 11);
        publish(
                "win_skewed",
                List.of(honest.get(0), new Sent(WindowApps.CLOCK, Instant.now().plus(9, MINUTES))));
        awaitCounts("win_skewed", SECONDS, honest.subList(0, 1));

        publish("win_skewed", honest.subList(1, 11));

        awaitCounts("win_skewed", SECONDS, honest);
    }

    @Test
    void anOpenTransactionHoldsItsSliceOpen() {
        var event = new Sent("a", Instant.now().truncatedTo(SECONDS).minusSeconds(30));
        try (var producer = topics.producer(Map.of("transactional.id", "win_held"))) {
            producer.initTransactions();
            producer.beginTransaction();
            TopicClient.send(producer, new ProducerRecord<>("win_held", 1, "a", quoted(event.json())));
            api.publish("win_held", event.json(), new Sent(WindowApps.CLOCK, Instant.now()).json());

            await().during(Duration.ofSeconds(2))
                    .atMost(Duration.ofSeconds(20))
                    .until(() -> results("win_held").isEmpty());
            producer.commitTransaction();
        }

        eventually(() -> assertThat(results("win_held")).isEqualTo(Map.of(event.slice(SECONDS), List.of("2"))));
    }

    @Test
    void deployingAgainRepeatsNoResultUnlessAskedTo() {
        var settings = Map.of("name", "win_again", "topic", "win_again");
        List<Sent> events = series("a", PAST.plusSeconds(5), Duration.ofHours(1), 4);
        deployed.deploy(WindowApps.Hourly.class, settings, "");
        publish("win_again", events.subList(0, 3));
        eventually(() -> assertThat(results("win_again")).hasSize(2));

        deployed.undeploy("win_again", "v1");
        publish("win_again", events.subList(3, 4));
        deployed.deploy(WindowApps.Hourly.class, settings, "");
        eventually(() -> assertThat(results("win_again")).hasSize(3));
        assertThat(results("win_again").values()).containsOnly(List.of("1"));

        deployed.undeploy("win_again", "v1");
        deployed.deploy(WindowApps.Hourly.class, settings, "?republish=true");
        eventually(() -> assertThat(topics.read("win_again-results"))
                .map(result -> sliceOf(result) + " " + result.value())
                .containsExactlyInAnyOrderElementsOf(events.subList(0, 3).stream()
                        .flatMap(event -> Collections.nCopies(2, event.slice(HOURS) + " 1").stream())
                        .toList()));
    }

    @Test
    void aReplayPublishesAResultThatCouldNotBeMade() {
        List<Sent> events = series("fragile", PAST, Duration.ofMinutes(1), 3);
        Toggle.whileOn(WindowApps.FAILING, () -> {
            publish("win_fragile", events);
            closeAll("win_fragile");
            eventually(() -> assertThat(api.get("/api/dead-letters/win_fragile").findValuesAsString("reason"))
                    .singleElement()
                    .asString()
                    .contains("No result today"));
        });
        assertThat(results("win_fragile")).isEmpty();

        assertThat(api.replay("win_fragile")).isEqualTo(1);

        awaitCounts("win_fragile", HOURS, events);
        assertThat(results("win_fragile").values()).containsExactly(List.of("3"));
    }

    @Test
    void slicesThatKeepAnEventsListDoNotShareIt() {
        String tagged = "{'key':'a','at':'" + PAST + "','tags':['%s']}";
        api.publish("win_tags", tagged.formatted("x"), tagged.formatted("y"));
        closeAll("win_tags");

        eventually(() -> assertThat(results("win_tags"))
                .isEqualTo(Map.of("a " + PAST.minus(1, HOURS), List.of("[x, y]"), "a " + PAST, List.of("[x, y]"))));
    }

    private static List<Sent> series(String key, Instant start, Duration step, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Sent(key, start.plus(step.multipliedBy(i))))
                .toList();
    }

    private void publish(String topic, List<Sent> events) {
        api.publish(topic + "?key=key", events.stream().map(Sent::json).toArray(String[]::new));
    }

    private void closeAll(String topic) {
        publish(topic, List.of(new Sent(WindowApps.CLOCK, PAST.plus(Duration.ofDays(1)))));
    }

    private void awaitCountsWheneverDeployed(String topic, List<Sent> events) {
        closeAll(topic);
        deployed.deploy(WindowApps.Hourly.class, Map.of("name", topic + "_after", "topic", topic), "");
        Stream.of(topic + "_after", topic).forEach(window -> awaitCounts(window, HOURS, events));
    }

    /** Waits until each slice's last result is the count of these events, and none is a dead letter. */
    private void awaitCounts(String window, ChronoUnit size, List<Sent> events) {
        Map<String, Long> expected = events.stream().collect(groupingBy(event -> event.slice(size), counting()));
        eventually(() -> {
            assertThat(api.get("/api/dead-letters/" + window + "?limit=1"))
                    .as("letters of %s", window)
                    .isEmpty();
            var last = new HashMap<String, Long>();
            results(window).forEach((slice, values) -> last.put(slice, Long.valueOf(values.get(values.size() - 1))));
            assertThat(last).as("the last results of %s", window).containsExactlyInAnyOrderEntriesOf(expected);
        });
    }

    /** Each key and slice's results in order. Requires that the first has no revision, and the others count from 1. */
    private Map<String, List<String>> results(String window) {
        var results = new HashMap<String, List<String>>();
        for (ConsumerRecord<String, String> result : topics.read(window + "-results")) {
            List<String> earlier = results.computeIfAbsent(sliceOf(result), slice -> new ArrayList<>());
            assertThat(TopicClient.header(result, REVISION))
                    .as("the revision of %s after %s", sliceOf(result), earlier)
                    .isEqualTo(earlier.isEmpty() ? Optional.empty() : Optional.of(String.valueOf(earlier.size())));
            earlier.add(result.value());
        }
        return results;
    }

    private static String sliceOf(ConsumerRecord<String, String> result) {
        return result.key() + " "
                + TopicClient.header(result, "jetlane.window.start").orElseThrow();
    }
}
