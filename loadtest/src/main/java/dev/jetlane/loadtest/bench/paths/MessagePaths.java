package dev.jetlane.loadtest.bench.paths;

import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Stack;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Subscriptions, consuming and dead letters. */
final class MessagePaths {
    private final Stack stack;
    private final Timings timings;

    MessagePaths(Stack stack, Timings timings) {
        this.stack = stack;
        this.timings = timings;
    }

    void run() {
        for (int count : timings.sizes(10_000)) {
            String topic = "messages" + count;
            String input = Timings.amount(count, "messages");
            stack.http()
                    .post("/api/topics/" + topic + "?key=id", PublishPaths.jsonLines(count))
                    .expect(200);
            for (String mode : List.of("shared", "key_shared")) {
                timings.once(
                        "Subscribe `%s`, receive and acknowledge by HTTP".formatted(mode),
                        input,
                        () -> drain(topic, mode, count));
            }
            timings.once(
                    "`consume` a topic",
                    input,
                    () -> Timings.requireEqual(
                            "lines",
                            stack.cli("consume", topic, "--from", "earliest", "--max", "" + count)
                                    .succeeded()
                                    .lines()
                                    .count(),
                            count));
            deadLetters(topic, count, input);
        }
    }

    private void drain(String topic, String mode, int count) {
        Http http = stack.http();
        String path = "/api/topics/%s/subscriptions/%s".formatted(topic, mode);
        http.put(path, "{\"mode\": \"%s\", \"from\": \"earliest\"}".formatted(mode))
                .expectSuccess();
        var keys = new HashSet<String>();
        while (keys.size() < count) {
            JsonNode messages = http.post(path + "/receive?consumer=one&max=500&wait=20", "")
                    .expect(200)
                    .json();
            if (messages.isEmpty()) {
                Timings.requireEqual("messages", keys.size(), count);
            }
            messages.forEach(message -> keys.add(message.path("key").asString()));
            List<JsonNode> ids =
                    messages.valueStream().map(message -> message.path("id")).toList();
            http.post(path + "/ack", JsonMapper.shared().writeValueAsString(Map.of("ids", ids)))
                    .expect(200);
        }
    }

    /** The view asks for a key that no event has. */
    private void deadLetters(String topic, int count, String input) {
        String view = "unfit" + count;
        timings.once("A view whose every event is a dead letter", input, () -> {
            stack.http()
                    .put("/api/views/" + view, "{\"topic\": \"%s\", \"key\": \"missing\"}".formatted(topic))
                    .expectSuccess();
            stack.awaitCaughtUp(view);
        });
        timings.once("Replay dead letters", input, () -> {
            Timings.requireEqual(
                    "dead letters",
                    stack.http()
                            .post("/api/dead-letters/" + view + "/replay", "")
                            .expect(200)
                            .json()
                            .path("replayed")
                            .asLong(),
                    count);
            stack.awaitCaughtUp(view);
        });
    }
}
