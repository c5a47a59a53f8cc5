package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.Summary;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Members come and go under a view so large that moving its rows takes longer than a request may wait. */
final class MillionRows {
    private static final int MACHINES = 1_000_000;

    private MillionRows() {}

    static void joinKillAndLeave(Stage stage) {
        Stack stack = stage.own(StackBuilder::start);
        Stage.deployMachineShop(stack);
        fill(stack);
        Stage.withoutFailures(stack, traffic -> {
            step(stack, traffic, "a member joined", () -> Stage.startMember(stack));
            step(stack, traffic, "the master was killed", () -> stack.master().kill());
            step(stack, traffic, "it joined again", () -> Stage.startMember(stack));
            step(stack, traffic, "the master stopped", () -> stack.master().stop());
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
    private static void fill(Stack stack) {
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of("batch.size", 256 << 10))) {
            for (int machine = 0; machine < MACHINES; machine++) {
                var reading = new Reading("M-" + machine, System.currentTimeMillis(), 50, 9_000);
                producer.send(new ProducerRecord<>(
                        Reading.TOPIC,
                        reading.serialNum().getBytes(UTF_8),
                        reading.json().getBytes(UTF_8)));
            }
        }
        stack.awaitCaughtUp(Summary.VIEW);
    }

    private static void step(Stack stack, Traffic traffic, String what, Runnable fault) {
        Instant start = Instant.now();
        fault.run();
        Stage.settle(stack);
        traffic.awaitViewPastNow();
        traffic.awaitFlowing();
        Stage.note(
                "%s: longest wait %d ms",
                what, traffic.requests().longestWaitAfter(start).toMillis());
    }
}
