package dev.jetlane.loadtest.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls one gateway. Immutable and thread-safe. A call that gets no answer throws {@link IllegalStateException}. */
public final class Http {
    private static final Pattern NEXT_PAGE = Pattern.compile("<[^>?]*(\\?[^>]*)>");
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String AUTHORIZATION = "Authorization";

    private final String url;
    private final Map<String, String> headers;

    public Http(String url) {
        this(url, Map.of());
    }

    private Http(String url, Map<String, String> headers) {
        this.url = url;
        this.headers = headers;
    }

    /** Percent-encodes any text as one path segment or query value. */
    public static String segment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** With no slash at the end. */
    public String url() {
        return url;
    }

    public Http withHeader(String name, String value) {
        var changed = new HashMap<>(headers);
        changed.put(name, value);
        return new Http(url, changed);
    }

    public Http withToken(String token) {
        return withHeader(AUTHORIZATION, "Bearer " + token);
    }

    public Http anonymous() {
        var changed = new HashMap<>(headers);
        changed.remove(AUTHORIZATION);
        return new Http(url, changed);
    }

    public HttpReply get(String path) {
        return send(request(path));
    }

    public HttpReply post(String path, String json) {
        return sendJson("POST", path, json);
    }

    /** Lists a whole view, page by page. */
    public void forEachRow(String view, Consumer<JsonNode> action) {
        Optional<String> query = Optional.of("?limit=10000");
        while (query.isPresent()) {
            HttpReply page = get("/api/views/" + view + query.get()).expect(200);
            page.json().forEach(action);
            query = NEXT_PAGE.matcher(page.header("Link")).results().findFirst().map(link -> link.group(1));
        }
    }

    public HttpReply put(String path, String json) {
        return sendJson("PUT", path, json);
    }

    public HttpReply delete(String path) {
        return send(request(path).DELETE());
    }

    /** Sends a jar to be deployed, and returns the answer whatever it is. */
    public HttpReply deploy(Path jar, Map<String, String> settings) {
        String boundary = UUID.randomUUID().toString();
        String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
        String head = part + "\"settings\"\r\nContent-Type: application/json\r\n\r\n"
                + JsonMapper.shared().writeValueAsString(settings) + "\r\n"
                + part + "\"jar\"; filename=\"" + jar.getFileName() + "\"\r\n\r\n";
        return send(request("/api/deployments")
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(BodyPublishers.concat(
                        BodyPublishers.ofString(head),
                        Unchecked.call(() -> BodyPublishers.ofFile(jar)),
                        BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"))));
    }

    /** A GET with this client's headers, to change and then {@link #send}. */
    public HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(Wait.PATIENCE);
        headers.forEach(request::header);
        return request;
    }

    public HttpReply send(HttpRequest.Builder request) {
        return new HttpReply(Unchecked.call(() -> CLIENT.send(request.build(), BodyHandlers.ofString())));
    }

    public CompletableFuture<HttpReply> sendAsync(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString()).thenApply(HttpReply::new);
    }

    /** The lines of a streamed answer as they come. Closing the stream hangs up. */
    public Stream<String> lines(String path) {
        return Unchecked.call(() -> CLIENT.send(request(path).build(), BodyHandlers.ofLines()))
                .body();
    }

    private HttpReply sendJson(String method, String path, String json) {
        return send(request(path)
                .setHeader("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json)));
    }
}
