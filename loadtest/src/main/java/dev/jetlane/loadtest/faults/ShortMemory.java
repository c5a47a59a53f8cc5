package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Host;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import dev.jetlane.loadtest.stack.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.databind.JsonNode;

/** A view gets far more keys than its member's heap can hold, beside one of a steady size that serves requests. */
final class ShortMemory {
    private static final String GROWING = "visitors";
    private static final String BALLAST = "ballast";
    private static final int KEYS = 3_000_000;

    private ShortMemory() {}

    static void pauseAndResume(Stage stage) {
        Path heap = Unchecked.call(() -> Files.createTempFile("jetlane-heap", null));
        try {
            Unchecked.run(() -> Files.writeString(heap, "-Xmx400m"));
            String withHeap = "JETLANE_JAVA_OPTS=\"${JETLANE_JAVA_OPTS:-} $(cat \"$0\")\" exec \"$@\"";
            var host = new Host(Host.LOOPBACK.address(), List.of("sh", "-c", withHeap, heap.toString()));
            Stack stack = stage.own(builder -> builder.members(List.of(host)).start());
            Stage.deployMachineShop(stack);
            fill(stack, BALLAST, 150_000);
            stack.awaitCaughtUp(BALLAST);

            Stage.withoutFailures(stack, traffic -> {
                fill(stack, GROWING, KEYS);
                long rows = awaitPause(stack, traffic, "at first", 0);
                stack.http().get("/actuator/health/readiness").expect(200);
                stack.undeploy(BALLAST, "v1");
                rows = awaitPause(stack, traffic, "after an undeploy", rows);
                stack.addMembers(List.of(host));
                Stage.settle(stack);
                awaitPause(stack, traffic, "after a member joined", rows);
            });

            stack.members().forEach(Node::kill);
            Unchecked.run(() -> Files.writeString(heap, "-Xmx250m"));
            stack.member(0).start();
            Wait.until(
                    "the restore to pause",
                    () -> view(stack).path("problem").asString("").contains("does not fit"));
            Stage.withoutFailures(stack, traffic -> {});

            stack.member(0).stop();
            Unchecked.run(() -> Files.writeString(heap, "-Xmx3g"));
            stack.member(0).start();
            stack.awaitReady();
            stack.awaitCaughtUp(GROWING);
            JsonNode whole = view(stack);
            Stage.require(
                    whole.path("rows").asLong() == KEYS && whole.path("events").asLong() == KEYS,
                    "With more heap, the view is %s",
                    whole);
            Stage.require(stack.member(0).jcmd("VM.flags").contains("+UseG1GC"), "A heap of 3 GB did not get G1");
        } finally {
            Unchecked.run(() -> Files.delete(heap));
        }
        stage.clear();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An event that is lost fails the count of rows.
    private static void fill(Stack stack, String view, int keys) {
        stack.kafka().createTopic(view, 4);
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of("batch.size", 256 << 10))) {
            for (int key = 0; key < keys; key++) {
                String json = "{\"id\":\"k" + key + "\",\"page\":\"/products/" + key + "\",\"visits\":1}";
                producer.send(new ProducerRecord<>(view, ("k" + key).getBytes(UTF_8), json.getBytes(UTF_8)));
            }
        }
        stack.http()
                .put("/api/views/" + view, "{\"topic\": \"%s\", \"key\": \"id\"}".formatted(view))
                .expectSuccess();
    }

    /** Returns how many rows the view has once it has grown well past these, and has paused. */
    private static long awaitPause(Stack stack, Traffic traffic, String when, long rowsBefore) {
        Wait.until("the view to pause " + when, () -> {
            JsonNode earlier = view(stack);
            // The state outlasts a pause by a few seconds.
            Wait.pass(Duration.ofSeconds(3));
            JsonNode view = view(stack);
            if (!view.path("state").asString().equals("paused")
                    || !view.path("rows").equals(earlier.path("rows"))
                    || view.path("rows").asLong() < rowsBefore + 50_000) {
                throw new IllegalStateException(view.toString());
            }
            return true;
        });
        traffic.awaitFlowing();
        traffic.awaitViewPastNow();
        stack.http().get("/api/views/" + GROWING + "?limit=1").expect(200);
        JsonNode view = view(stack);
        Stage.require(view.path("problem").asString("").contains("Memory is short"), "It gives no reason: %s", view);
        Stage.require(stack.members().stream().allMatch(Node::isAlive), "A member has died");
        Stage.note(
                "%s: paused at %d rows. %s",
                when, view.path("rows").asLong(), view.path("problem").asString());
        return view.path("rows").asLong();
    }

    private static JsonNode view(Stack stack) {
        return stack.status().path("views").path(GROWING);
    }
}
