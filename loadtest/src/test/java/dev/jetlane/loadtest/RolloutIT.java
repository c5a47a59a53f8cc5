package dev.jetlane.loadtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Rollouts and live reads on two members and two gateways, under steady requests and steady publishing. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class RolloutIT {
    private static final String ROLLOUT = "/api/rollouts/machinestatus";
    private static final String PRICES = """
            public final class Prices implements Application {
                public void declare(Deployment deployment) {
                    deployment.service("prices", "v1").get(request -> price(request, 1, 10));
                    deployment.service("prices", "wrong").get(request -> price(request, 100, 10));
                    deployment.service("prices", "slow").get(request -> price(request, 1, 100));
                    deployment.service("prices", "throwing").get(request -> {
                        if (Integer.parseInt(request.key()) % 20 == 7) throw new IllegalStateException("broken");
                        return price(request, 1, 10);
                    });
                }
                static Object price(Request request, int factor, long millis) {
                    java.util.concurrent.locks.LockSupport.parkNanos(millis * 1_000_000);
                    return Map.of("price", factor * Integer.parseInt(request.key()), "at", request.time().toEpochMilli());
                }
            }""";

    private static Stack stack;

    @BeforeAll
    static void start() {
        stack = Stack.named("rollout").members(2).gateways(2).quickJvms().start();
        stack.deployModules("telemetry-pipeline", "status-service-v1", "status-service-v2");
        stack.deploy(AppJar.compile(stack.directory(), "prices", PRICES));
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    @ParameterizedTest
    @Order(1)
    @CsvSource({
        "wrong, field .price. differs",
        "throwing, throwing (throws an error|has more errors)",
        "slow, slow is slower than v1"
    })
    void aBrokenVersionIsStoppedInShadowWithTheReason(String version, String reason) {
        try (var load = RequestLoad.start(
                stack.liveGateways(), 41, number -> "/prices/" + number % 100, (path, reply) -> null)) {
            load.awaitAnswers(40);
            Command.Result result = stack.cli("rollout", "prices", version, "--step-time", "5s");

            assertThat(result.exit()).as(result.out()).isEqualTo(1);
            assertThat(result.err()).contains("Rolled back in shadow").containsPattern(reason);
            load.assertNoneFailed();
            assertThat(load.byVersion()).containsOnlyKeys("v1");
        }
    }

    @Test
    @Order(2)
    void abortRetryAndAbortAgainLeavesTheEarlierRoute() {
        JsonNode before = routes();
        try (var traffic = Traffic.start(stack, 10)) {
            for (int gateway = 0; gateway < 2; gateway++) {
                String plan =
                        "{\"version\": \"v2\", \"steps\": [50, 100], \"minRequests\": 20, \"stepTime\": \"PT3S\"}";
                stack.http(gateway).post(ROLLOUT, plan).expect(201);
                awaitPercent(50);
                stack.http(gateway).post(ROLLOUT + "/pause", "").expect(200);
                stack.http(1 - gateway).post(ROLLOUT, plan).expect(409);
                stack.http()
                        .put("/api/routes", "{\"machinestatus\": {\"v1\": 1}}")
                        .expect(409);
                stack.http().delete("/api/deployments/machinestatus/v2").expect(409);

                stack.http(1 - gateway).post(ROLLOUT + "/abort", "").expect(200);
                assertThat(routes()).isEqualTo(before);
            }
            stack.http().post(ROLLOUT + "/abort", "").expect(409);
            traffic.requests().assertNoneFailed();
        }
    }

    @Test
    @Order(3)
    void aHealthyVersionIsPromotedAndLiveReadsKeepUpThoughAMemberIsKilled() {
        JsonNode before = routes();
        try (var traffic = Traffic.start(stack, 10);
                var view = new LiveReader("");
                var row = new LiveReader("/" + traffic.serials().get(0))) {
            Node rollout = stack.startCli(
                    "rollout",
                    "machinestatus",
                    "v2",
                    "--steps",
                    "25,50,100",
                    "--min-requests",
                    "20",
                    "--step-time",
                    "3s");
            awaitPercent(25);
            stack.master().kill();

            assertThat(rollout.awaitExit()).as(rollout.log()).isZero();
            assertThat(rollout.log()).containsPattern("status +added");
            traffic.requests().assertNoneFailed();
            assertThat(stack.http(1).get(Traffic.path(traffic.serials().get(0))).header("Jetlane-Version"))
                    .isEqualTo("v2");
            traffic.assertRowsRight();
            view.assertReaches(traffic.serials());
            row.assertReaches(traffic.serials().subList(0, 1));
        }
        stack.http().post("/api/routes/undo", "").expect(200);
        assertThat(routes()).isEqualTo(before);
    }

    @Test
    @Order(4)
    void withNoTrafficItWaitsAndSurvivesTheLossOfEveryGateway() {
        stack.cli("rollout", "machinestatus", "v2", "--step-time", "0s", "--detach")
                .succeeded();
        stack.gateway(1).kill();
        stack.gateway(0).kill();
        stack.gateway(0).start();
        stack.awaitReady();

        assertThat(stack.cli("rollout", "status", "machinestatus").succeeded())
                .contains("running in shadow: waiting for requests");
        assertThat(stack.cli("rollout", "promote").succeeded()).contains("v2 has all the traffic");
        assertThat(routes().at("/machinestatus/v1").asDouble()).isZero();
    }

    private static JsonNode routes() {
        return stack.http().get("/api/routes").expect(200).json();
    }

    private static void awaitPercent(int percent) {
        Wait.until("the step at " + percent + "%", Duration.ofMinutes(1), () -> {
            JsonNode rollout = stack.http().get(ROLLOUT).json();
            if (rollout.path("percent").asInt(0) != percent
                    || !rollout.path("state").asString("").equals("running")) {
                throw new IllegalStateException(rollout.toString());
            }
            return true;
        });
    }

    /** Follows the summaries as server-sent events. */
    private static final class LiveReader implements AutoCloseable {
        private static final String VIEW = "/api/views/machine_status_summary";

        private final Map<String, JsonNode> rows = new ConcurrentHashMap<>();
        private final Queue<JsonNode> backwards = new ConcurrentLinkedQueue<>();
        private final Stream<String> lines;

        LiveReader(String key) {
            lines = stack.http(1)
                    .withToken(stack.dataToken())
                    .withHeader("Accept", "text/event-stream")
                    .lines(VIEW + key);
            new Thread(new FutureTask<>(
                            () -> lines.filter(line -> line.contains("serialNum"))
                                    .forEach(this::take),
                            null))
                    .start();
        }

        void assertReaches(List<String> serials) {
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> serials.forEach(serial -> assertThat(rows.get(serial))
                            .isEqualTo(stack.http().get(VIEW + "/" + serial).json())));
            assertThat(backwards).isEmpty();
        }

        private void take(String line) {
            JsonNode row = JsonMapper.shared().readTree(line.substring("data: ".length()));
            JsonNode earlier = rows.put(row.path("serialNum").asString(), row);
            if (earlier != null
                    && earlier.path("eventCount").asLong()
                            > row.path("eventCount").asLong()) {
                backwards.add(row);
            }
        }

        @Override
        public void close() {
            lines.close();
        }
    }
}
