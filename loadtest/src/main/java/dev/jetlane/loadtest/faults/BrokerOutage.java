package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** The broker is killed, and stays away for half a minute. */
final class BrokerOutage {
    private static final Duration OUTAGE = Duration.ofSeconds(30);
    private static final String REFUSED_MACHINE = "refused";

    private BrokerOutage() {}

    static void thirtySeconds(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            Instant end = Instant.now().plus(OUTAGE);
            stack.broker().kill();
            Wait.until("status to blame the broker", OUTAGE, () -> {
                JsonNode status = stack.status();
                return !status.at("/broker/reachable").asBoolean()
                        && status.path("waitingFor").toString().contains("broker");
            });
            stack.http().get("/actuator/health/readiness").expect(503);
            stack.http().get("/actuator/health/liveness").expect(200);
            requirePublishRefused(stack);
            Wait.pass(Duration.between(Instant.now(), end));
            stack.broker().start();
            stack.broker().awaitLog("^Broker is ready");
            Stage.settle(stack);
        });
        stack.http().get(Traffic.path(REFUSED_MACHINE)).expect(404);
    }

    private static void requirePublishRefused(Stack stack) {
        Instant start = Instant.now();
        String event = new Reading(REFUSED_MACHINE, start.toEpochMilli(), 50, 9_000).json();
        HttpReply reply = stack.http()
                .post("/api/topics/" + Reading.TOPIC + "?key=serialNum", event)
                .expect(503);
        String detail = reply.json().path("detail").asString();
        Stage.require(
                detail.contains("broker") && !reply.header("Retry-After").isEmpty(), "Not a clear refusal: %s", reply);
        Stage.note(
                "a publish was refused after %d ms: %s",
                Duration.between(start, Instant.now()).toMillis(), detail);
    }
}
