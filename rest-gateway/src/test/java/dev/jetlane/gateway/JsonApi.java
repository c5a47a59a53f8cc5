package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A stack's HTTP interface, for tests that use nothing else. JSON is given with single quotes. */
public final class JsonApi {
    private final LocalStack stack;

    public JsonApi(LocalStack stack) {
        this.stack = stack;
    }

    public static JsonNode json(String text) {
        return JsonMapper.shared().readTree(quoted(text));
    }

    public static String quoted(String text) {
        return text.replace('\'', '"');
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .untilAsserted(assertion);
    }

    public JsonNode get(String path) {
        return stack.get(path).ok();
    }

    public JsonNode call(String method, String path, String body, String... headers) {
        return stack.call(method, path, quoted(body), headers).ok();
    }

    /** Publishes in one call, and returns the position. The topic may be followed by a query. */
    public String publish(String topic, String... events) {
        return call("POST", "/api/topics/" + topic, String.join("\n", events))
                .path("position")
                .asString();
    }

    /** The path is what follows {@code /api/views/}. */
    public void awaitRow(String path, String row) {
        eventually(() -> assertThat(get("/api/views/" + path)).as(path).isEqualTo(json(row)));
    }

    /** Waits until the view's active version reflects the position. */
    public void awaitRead(String view, String position) {
        eventually(() -> call("GET", "/api/views/" + view + "?limit=1", "", "Jetlane-After", position));
    }

    /** The first thousand rows, read once, as soon as the view reflects the position. */
    public List<JsonNode> rowsAfter(String view, String position) {
        return call("GET", "/api/views/" + view + "?limit=1000", "", "Jetlane-After", position)
                .valueStream()
                .toList();
    }

    public void awaitNoRow(String path) {
        eventually(() -> stack.get("/api/views/" + path).problem(404));
    }

    /** The values of the open dead letters. The name may be followed by a query. */
    public List<String> letters(String name) {
        return get("/api/dead-letters/" + name)
                .valueStream()
                .map(letter -> letter.path("value").asString().replace('"', '\''))
                .toList();
    }

    public long replay(String name) {
        return call("POST", "/api/dead-letters/" + name + "/replay", "")
                .path("replayed")
                .asLong();
    }
}
