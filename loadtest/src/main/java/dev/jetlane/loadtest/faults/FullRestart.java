package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.load.Summary;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import dev.jetlane.loadtest.stack.Unchecked;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import tools.jackson.databind.JsonNode;

/** {@code kill -9} of every process, and then {@code jetlane up} on the same data. */
public final class FullRestart {
    private static final String ROUTES = "{\"machinestatus\": {\"v1\": 1, \"v2\": 3}}";
    private static final List<String> KEPT = List.of("/api/routes", "/api/routes/history", "/api/deployments");

    private FullRestart() {}

    /** Broker, members and gateways come back as the single process of a plain {@code up}. */
    public static void ofSeparateRoles(Stage stage) {
        restart(stage.shared(), false, "--empty", "--no-traffic");
        stage.clear();
    }

    /** {@code up} itself is killed, with members of their own, and must not deploy or route anew when it returns. */
    static void afterOldRecordsWereDeleted(Stage stage) {
        String[] options = {"--members", "2", "--no-traffic"};
        Stack stack = stage.own(StackBuilder::build);
        stack.startUp(options).awaitLog("^Jetlane is ready");
        restart(stack, true, options);
        stage.clear();
    }

    private static void restart(Stack stack, boolean trim, String... options) {
        Http http = stack.http();
        stack.deployModules("status-service-v2");
        http.put("/api/routes", ROUTES).expect(200);
        List<JsonNode> before =
                KEPT.stream().map(path -> http.get(path).expect(200).json()).toList();

        try (Traffic traffic = Stage.traffic(stack, List.of(http))) {
            if (trim) {
                deleteWhatWasRead(stack, traffic);
            }
            stack.killAll();
            Instant killed = Instant.now();
            stack.startUp(options).awaitLog("^Jetlane is ready");
            Instant ready = Instant.now();
            traffic.awaitFlowing();
            traffic.assertRowsRight();
            traffic.finish();

            for (RequestLoad.Outcome failure : traffic.requests().failures()) {
                boolean honest = failure.status() == 0 || failure.status() == 503 || failure.status() == 504;
                Stage.require(honest && failure.sent().isBefore(ready), "A request failed wrongly: %s", failure);
            }
            Set<String> versions = traffic.requests().outcomes().stream()
                    .filter(outcome -> outcome.sent().isAfter(ready))
                    .map(RequestLoad.Outcome::version)
                    .collect(Collectors.toSet());
            Stage.require(versions.equals(Set.of("v1", "v2")), "After the restart, %s answered", versions);
            Stage.note(
                    "ready after %d ms, no false 404; rows right over %d events",
                    Duration.between(killed, ready).toMillis(),
                    traffic.publishing().acknowledged());
        }
        List<JsonNode> after =
                KEPT.stream().map(path -> http.get(path).expect(200).json()).toList();
        Stage.require(after.equals(before), "Before the restart: %s. After it: %s", before, after);
        JsonNode view = stack.status().path("views").path(Summary.VIEW);
        Stage.require(
                view.path("missed").asLong() == 0 && view.path("deadLetters").asLong() == 0,
                "Events went astray: %s",
                view);
    }

    private static void deleteWhatWasRead(Stack stack, Traffic traffic) {
        Map<TopicPartition, Long> ends = stack.kafka().ends(Reading.TOPIC);
        traffic.awaitViewPastNow();
        Unchecked.run(() -> stack.kafka()
                .admin()
                .deleteRecords(ends.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, end -> RecordsToDelete.beforeOffset(end.getValue()))))
                .all()
                .get());
        traffic.awaitFlowing();
    }
}
