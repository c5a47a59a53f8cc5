package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.load.Summary;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.databind.JsonNode;

/** Members come and go under a view so large that moving its rows takes longer than a request may wait. */
final class MillionRows {
    static final int MACHINES = 1_000_000;
    static final String PREFIX = "M-";
    private static final int TEMPERATURE = 50;
    private static final int IDLE_READS_PER_SECOND = 20;

    private MillionRows() {}

    static void joinKillAndLeave(Stage stage) {
        Stack stack = filled(stage, StackBuilder::start);
        Stage.withoutFailures(stack, traffic -> {
            Stage.step(stack, traffic, "a member joined", () -> Stage.startMember(stack));
            Stage.step(
                    stack,
                    traffic,
                    "the master was killed",
                    () -> stack.master().kill());
            Stage.step(stack, traffic, "it joined again", () -> Stage.startMember(stack));
            Stage.step(
                    stack, traffic, "the master stopped", () -> stack.master().stop());
            int held =
                    stack.status().path("views").path(Summary.VIEW).path("rows").asInt();
            try (ClusterClient client = ClusterClient.of(stack)) {
                int mapped = client.hazelcast().getMap(Summary.VIEW).size();
                Stage.require(
                        held == MACHINES + traffic.serials().size() && mapped == held,
                        "The view has %d rows, and its map %d",
                        held,
                        mapped);
            }
        });
        stage.clear();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An event that is lost fails the count of rows.
    static Stack filled(Stage stage, Function<StackBuilder, Stack> start) {
        Stack stack = stage.own(start);
        Stage.deployMachineShop(stack);
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of("batch.size", 256 << 10))) {
            for (int machine = 0; machine < MACHINES; machine++) {
                var reading = new Reading(PREFIX + machine, System.currentTimeMillis(), TEMPERATURE, 9_000);
                producer.send(new ProducerRecord<>(
                        Reading.TOPIC,
                        reading.serialNum().getBytes(UTF_8),
                        reading.json().getBytes(UTF_8)));
            }
        }
        stack.awaitCaughtUp(Summary.VIEW);
        return stack;
    }

    /** The member that has joined holds only some of the rows when the master dies, so the rest must be restored. */
    static void killWhileRowsMove(Stage stage) {
        Stack stack = filled(stage, StackBuilder::start);
        var random = new Random(3);
        try (Traffic traffic = Stage.traffic(stack, stack.liveGateways())) {
            RequestLoad idleRows = RequestLoad.start(
                    stack.liveGateways(),
                    IDLE_READS_PER_SECOND,
                    number -> Traffic.path(PREFIX + random.nextInt(MACHINES)),
                    (path, reply) -> isAsFilled(reply.json()) ? null : "A wrong row: " + reply);
            try (idleRows) {
                killAmidMoves(stack);
                Instant killed = Instant.now();
                traffic.awaitViewPastNow();
                Stage.note(
                        "the view had caught up after %d ms",
                        Duration.between(killed, Instant.now()).toMillis());
                Stage.settle(stack);
                traffic.awaitFlowing();
                idleRows.awaitAnswers(IDLE_READS_PER_SECOND);
            }
            traffic.assertRowsRight();
            traffic.finish();
            requireHonest("changing rows", traffic.requests());
            requireHonest("idle rows", idleRows);
            requireAllAsFilled(stack);
        }
        stage.clear();
    }

    private static void killAmidMoves(Stack stack) {
        Node master = stack.master();
        try (ClusterClient client = ClusterClient.of(stack)) {
            var moves = new MoveCounter();
            client.hazelcast().getPartitionService().addMigrationListener(moves);
            stack.addMember();
            Wait.until("a quarter of the rows to move", () -> moves.made() > 0 && 4 * moves.made() >= moves.planned());
            master.kill();
            Wait.until(
                    "the master to be missed",
                    () -> stack.status().path("members").size() == 1);
            Stage.require(moves.made() < moves.planned(), "All %d moves were made before the kill", moves.planned());
            Stage.note("the master was killed after %d of %d moves", moves.made(), moves.planned());
        }
    }

    /** A request may be refused or time out while its row is restored. It may not get 404, or a wrong row. */
    private static void requireHonest(String what, RequestLoad requests) {
        for (RequestLoad.Outcome failure : requests.failures()) {
            Stage.require(failure.status() == 503 || failure.status() == 504, "A request failed wrongly: %s", failure);
        }
        long refused = requests.failures().stream()
                .filter(failure -> failure.status() == 503)
                .count();
        Stage.note(
                "%d requests for %s: %d got 503 and %d got 504; longest wait %d ms",
                requests.outcomes().size(),
                what,
                refused,
                requests.failures().size() - refused,
                requests.longestWait().toMillis());
    }

    private static void requireAllAsFilled(Stack stack) {
        var seen = new BitSet();
        stack.http().forEachRow(Summary.VIEW, row -> {
            String serial = row.path("serialNum").asString();
            if (serial.startsWith(PREFIX)) {
                int machine = Integer.parseInt(serial.substring(PREFIX.length()));
                Stage.require(isAsFilled(row) && !seen.get(machine), "A wrong or repeated row: %s", row);
                seen.set(machine);
            }
        });
        Stage.require(seen.cardinality() == MACHINES, "Only %d rows are listed", seen.cardinality());
    }

    private static boolean isAsFilled(JsonNode row) {
        return row.path("eventCount").asLong(0) == 1
                && row.path("averageBitTemp10s").asDouble(0) == TEMPERATURE;
    }
}
