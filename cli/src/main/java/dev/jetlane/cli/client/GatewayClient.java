package dev.jetlane.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.threads.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Blocking calls to one gateway. Thread-safe. Every call throws {@link GatewayError} unless the reply is a success.
 * Bodies are maps, lists or {@link JsonNode}s, and an empty reply is a missing node. Where a change is stored but
 * pending, that is said on standard error.
 */
public final class GatewayClient {
    /** Keeps decimals digit for digit. */
    public static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration RETRY_FOR = Duration.ofMinutes(1);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    static {
        // Left on, the JDK repeats a POST whose connection broke, although it may have taken effect.
        System.setProperty("sun.net.http.retryPost", "false");
    }

    private final String url;
    private final @Nullable String token;
    private final @Nullable SSLSocketFactory trust;
    private volatile boolean reached;

    public GatewayClient(URI url, @Nullable String token) {
        this(url, token, null);
    }

    GatewayClient(URI url, @Nullable String token, @Nullable SSLSocketFactory trust) {
        this.url = url.toString().replaceFirst("/+$", "");
        this.token = token;
        this.trust = trust;
    }

    /** Makes any text safe as one path segment or query value. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** With no slash at the end. */
    public String url() {
        return url;
    }

    public JsonNode get(String path) {
        return send("GET", path, Map.of(), null);
    }

    public JsonNode post(String path, @Nullable Object json) {
        return sendJson("POST", path, json);
    }

    public JsonNode put(String path, @Nullable Object json) {
        return sendJson("PUT", path, json);
    }

    public JsonNode delete(String path) {
        return send("DELETE", path, Map.of(), null);
    }

    /**
     * Publishes JSON Lines once, and returns how many. Rides out a restart of the gateway or the broker for up to a
     * minute, but fails at once if this gateway has never answered.
     */
    public long publish(String topic, @Nullable String keyField, byte[] jsonLines) {
        String path = "/api/topics/" + encode(topic) + (keyField == null ? "" : "?key=" + encode(keyField));
        Map<String, String> headers = Map.of(
                "Content-Type",
                "application/x-ndjson",
                "Idempotency-Key",
                UUID.randomUUID().toString());
        long deadline = System.nanoTime() + RETRY_FOR.toNanos();
        while (true) {
            try {
                return send("POST", path, headers, jsonLines).path("published").asLong();
            } catch (GatewayError error) {
                if (!reached || !error.isTemporary() || System.nanoTime() - deadline > 0) {
                    throw error;
                }
                Waiting.pause(RETRY_PAUSE);
            }
        }
    }

    private JsonNode sendJson(String method, String path, @Nullable Object json) {
        byte[] body = json == null ? new byte[0] : JSON.writeValueAsBytes(json);
        return send(method, path, Map.of("Content-Type", "application/json"), body);
    }

    public JsonNode send(String method, String path, Map<String, String> headers, byte @Nullable [] body) {
        int status;
        byte[] reply;
        try {
            HttpURLConnection connection = open(method, path, headers);
            if (body != null) {
                connection.setDoOutput(true);
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body);
                }
            }
            status = connection.getResponseCode();
            Optional.ofNullable(connection.getHeaderField("Jetlane-Pending")).ifPresent(Terminal::note);
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                reply = in == null ? new byte[0] : in.readAllBytes();
            }
        } catch (ConnectException | UnknownHostException e) {
            throw new GatewayError(
                    0,
                    "No gateway answers at %s; start one with 'jetlane up', or give its address with --url"
                            .formatted(url),
                    e);
        } catch (IOException e) {
            throw new GatewayError(0, "The call to the gateway at %s failed: %s".formatted(url, e.getMessage()), e);
        }
        reached = true;
        return interpret(status, reply);
    }

    /** The JDK's newer HTTP client would double the time that a short command takes. */
    private HttpURLConnection open(String method, String path, Map<String, String> headers) throws IOException {
        var connection = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        if (trust != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(trust);
        }
        connection.setRequestMethod(method);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) REPLY_TIMEOUT.toMillis());
        connection.setRequestProperty("Accept", "application/json, application/problem+json");
        if (token != null) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        headers.forEach(connection::setRequestProperty);
        return connection;
    }

    private JsonNode interpret(int status, byte[] reply) {
        if (status == 401) {
            throw new GatewayError(
                    status,
                    "The gateway at %s %s; set JETLANE_TOKEN, or give its data folder with --data"
                            .formatted(url, token == null ? "needs a token" : "does not know this token"),
                    null);
        }
        JsonNode json;
        try {
            json = JSON.readTree(reply);
        } catch (JacksonException e) {
            throw new GatewayError(
                    status, "%s answered %d, and not with JSON; is it a Jetlane gateway?".formatted(url, status), e);
        }
        if (status >= 300) {
            throw new GatewayError(status, json.path("detail").asString("%s answered %d".formatted(url, status)), null);
        }
        return json;
    }
}
