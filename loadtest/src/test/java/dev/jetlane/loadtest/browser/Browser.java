package dev.jetlane.loadtest.browser;

import dev.jetlane.broker.FreePorts;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Headless Chromium, driven over WebDriver by the {@code chromedriver} on the PATH. Nothing is downloaded. */
final class Browser implements AutoCloseable {
    static final String SELECT_ALL = "\uE009a\uE000";
    static final String END = "\uE010";
    static final String ENTER = "\uE007";

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Http driver;
    private final String session;

    Browser(Stack stack, Path profile) {
        int port = FreePorts.take();
        stack.startProcess("chromedriver", List.of("chromedriver", "--port=" + port))
                .awaitLog("started successfully");
        var flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1440,1180",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        driver = new Http("http://127.0.0.1:" + port);
        var wanted =
                Map.of("goog:chromeOptions", Map.of("args", flags), "goog:loggingPrefs", Map.of("browser", "SEVERE"));
        session = "/session/"
                + post("/session", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                        .path("sessionId")
                        .asString();
    }

    void open(String url) {
        post(session + "/url", Map.of("url", url));
    }

    void click(String xpath) {
        post(find(xpath) + "/click", Map.of());
    }

    void type(String xpath, String keys) {
        post(find(xpath) + "/value", Map.of("text", keys));
    }

    /** Waits for an element, and returns its path in the driver's API. */
    String find(String xpath) {
        return Wait.forValue(
                xpath,
                PATIENCE,
                () -> post(session + "/elements", Map.of("using", "xpath", "value", xpath))
                        .valueStream()
                        .flatMap(JsonNode::valueStream)
                        .findFirst()
                        .map(id -> session + "/element/" + id.asString()));
    }

    JsonNode evaluate(String expression) {
        return post(session + "/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
    }

    /** Script errors, failed requests and breaches of the page's policy. */
    List<String> errors() {
        return post(session + "/se/log", Map.of("type", "browser"))
                .valueStream()
                .map(entry -> entry.path("message").asString())
                .toList();
    }

    void screenshot(Path file) throws IOException {
        Files.write(
                file,
                Base64.getDecoder()
                        .decode(value(driver.get(session + "/screenshot")).asString()));
    }

    @Override
    public void close() {
        driver.delete(session);
    }

    private JsonNode post(String path, Map<String, ?> body) {
        return value(driver.post(path, JsonMapper.shared().writeValueAsString(body)));
    }

    private static JsonNode value(HttpReply reply) {
        return reply.expect(200).json().path("value");
    }
}
