package dev.jetlane.messaging.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.messaging.client.MessagingException.Reason;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.json.JsonMapper;

/** Subscriptions through a gateway. It needs no way to the cluster or the broker, and holds nothing to close. */
public final class RemoteSubscriptions implements SubscriptionClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();
    private final String gateway;
    private final String token;

    /** The data token is enough. */
    public RemoteSubscriptions(URI gateway, String token) {
        this.gateway = gateway.toString().replaceAll("/+$", "");
        this.token = token.strip();
    }

    @Override
    public boolean create(String topic, String name, SubscriptionSettings settings) {
        byte[] body = JsonMapper.shared().writeValueAsBytes(settings);
        return SubscriptionChannel.await(send("PUT", address(topic, name, ""), "application/json", body))
                        .statusCode()
                == 201;
    }

    @Override
    public SubscriptionChannel channel(String topic, String name) {
        URI address = address(topic, name, "/exchange");
        return call -> send("POST", address, VersionedCbor.MEDIA_TYPE, VersionedCbor.write(call))
                .thenApply(response -> VersionedCbor.read(response.body(), SubscriptionAnswer.class));
    }

    private CompletableFuture<HttpResponse<byte[]>> send(String method, URI address, String type, byte[] body) {
        HttpRequest request = HttpRequest.newBuilder(address)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", type)
                .timeout(TIMEOUT)
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).handle((response, failure) -> {
            if (failure != null) {
                throw new MessagingException(
                        Reason.UNAVAILABLE, "The gateway at %s does not answer".formatted(gateway), failure);
            }
            if (response.statusCode() >= 300) {
                throw new MessagingException(reason(response.statusCode()), detail(response));
            }
            return response;
        });
    }

    private URI address(String topic, String name, String action) {
        return URI.create("%s/api/topics/%s/subscriptions/%s%s"
                .formatted(gateway, URLEncoder.encode(topic, UTF_8), URLEncoder.encode(name, UTF_8), action));
    }

    private static Reason reason(int status) {
        return switch (status) {
            case 401, 403 -> Reason.FORBIDDEN;
            case 404 -> Reason.NOT_FOUND;
            case 409 -> Reason.CONFLICT;
            case 413 -> Reason.TOO_LARGE;
            default -> status >= 500 ? Reason.UNAVAILABLE : Reason.INVALID;
        };
    }

    private static String detail(HttpResponse<byte[]> response) {
        String status = "The gateway answered " + response.statusCode();
        // A proxy in between answers in its own way.
        boolean problem =
                response.headers().firstValue("Content-Type").orElse("").contains("problem+json");
        return problem
                ? JsonMapper.shared().readTree(response.body()).path("detail").asString(status)
                : status;
    }
}
