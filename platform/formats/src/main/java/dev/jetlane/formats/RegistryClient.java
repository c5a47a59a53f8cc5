package dev.jetlane.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.api.TryAgainLater;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Waiting;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Confluent's registry API, as far as readers need it. It follows no redirect, which would take the password along. */
public final class RegistryClient {
    static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final List<String> addresses = new ArrayList<>();
    private final @Nullable String authorization;
    private final @Nullable SSLContext tls;
    private @Nullable HttpClient http;

    /**
     * Connects to nothing yet.
     *
     * @param urls one or several with commas between, each of which may hold {@code USER:PASSWORD@}
     * @param userInfo {@code USER:PASSWORD}, where the addresses do not hold it
     * @param tls null for the JDK's trust
     */
    public RegistryClient(
            String urls, @Nullable String userInfo, @Nullable String bearerToken, @Nullable SSLContext tls) {
        String credentials = userInfo;
        for (String url : urls.split(",")) {
            URI uri = parse(url.strip());
            credentials = uri.getUserInfo() == null ? credentials : uri.getUserInfo();
            addresses.add("%s://%s%s"
                    .formatted(
                            uri.getScheme(),
                            uri.getRawAuthority().replaceFirst(".*@", ""),
                            uri.getRawPath().replaceFirst("/+$", "")));
        }
        this.authorization = credentials != null
                ? "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8))
                : bearerToken == null ? null : "Bearer " + bearerToken;
        this.tls = tls;
    }

    /** The refusal does not repeat the address, which may hold a password. */
    private static URI parse(String url) {
        try {
            var uri = new URI(url);
            if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
                return uri;
            }
        } catch (java.net.URISyntaxException refusedBelow) {
            // Its message holds the address.
        }
        throw Refused.invalid(
                "The schema registry's address must be a URL such as http://127.0.0.1:8081, with any password percent-encoded");
    }

    static String encode(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }

    /** Empty only where the registry itself says that it has no such thing. Any other failure is a {@link TryAgainLater}. */
    Optional<JsonNode> get(String path) {
        TryAgainLater first = null;
        for (String address : addresses) {
            try {
                return get(address, path);
            } catch (TryAgainLater e) {
                first = first == null ? e : first;
            }
        }
        throw requireNonNull(first);
    }

    private Optional<JsonNode> get(String address, String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        HttpResponse<byte[]> response;
        try {
            response = Waiting.result(
                    http().sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()), TIMEOUT, "The call");
        } catch (RuntimeException e) {
            throw new TryAgainLater(
                    "The schema registry at %s does not answer. %s".formatted(address, e.getMessage()), e);
        }
        JsonNode body = json(response.body());
        if (response.statusCode() == 200 && body.path("schema").isString()) {
            return Optional.of(body);
        }
        // A plain 404 comes from a wrong address, or from a proxy.
        int code = body.path("error_code").asInt(0);
        if (response.statusCode() == 404 && code >= 40401 && code <= 40499) {
            return Optional.empty();
        }
        throw new TryAgainLater("The schema registry at %s answers %d%s"
                .formatted(
                        address,
                        response.statusCode(),
                        switch (response.statusCode()) {
                            case 401, 403 -> "; check the user and password";
                            case 200, 404 -> ", and not as a registry would; check the address";
                            default -> "";
                        }));
    }

    private static JsonNode json(byte[] body) {
        try {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    private synchronized HttpClient http() {
        if (http == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
            http = (tls == null ? builder : builder.sslContext(tls)).build();
        }
        return http;
    }
}
