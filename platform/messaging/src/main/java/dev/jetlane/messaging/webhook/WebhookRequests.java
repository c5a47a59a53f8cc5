package dev.jetlane.messaging.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.JsonText;
import dev.jetlane.messaging.StoredEvent;
import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.subscription.Subscription;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import tools.jackson.databind.json.JsonMapper;

/** Makes one webhook's signed requests. Thread-safe. */
final class WebhookRequests {
    /** Servers refuse long headers, so a longer key would make its record undeliverable. */
    private static final int MAX_KEY_HEADER = 1024;

    private final String topic;
    private final URI url;
    private final WebhookSigner signer;

    WebhookRequests(Subscription webhook, WebhookSigner signer) {
        this.topic = webhook.topic();
        this.url = URI.create(requireNonNull(webhook.webhook()).url());
        this.signer = signer;
    }

    HttpRequest.Builder of(Message message, Instant now) {
        StoredEvent event = new StoredEvent(
                message.keyBytes(), message.valueBytes(), message.partition(), message.offset(), message.timestamp());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("content-type", "application/json")
                .header("user-agent", "Jetlane")
                .header("jetlane-topic", topic)
                .header("jetlane-partition", String.valueOf(event.partition()))
                .header("jetlane-offset", String.valueOf(event.offset()))
                .header("jetlane-timestamp", String.valueOf(event.timestamp()))
                .header("jetlane-attempt", String.valueOf(message.attempt()));
        String key = event.key();
        String encodedKey = key == null ? null : URLEncoder.encode(key, UTF_8).replace("+", "%20");
        if (encodedKey != null && encodedKey.length() <= MAX_KEY_HEADER) {
            request.header("jetlane-key", encodedKey);
        }
        byte[] body = body(event, request);
        signer.headers(message, body, now).forEach(request::header);
        return request.POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    /** The {@code value} that a consumer gets over HTTP, or its {@code valueBase64} where it has one. */
    private static byte[] body(StoredEvent event, HttpRequest.Builder request) {
        String text = event.text();
        if (text != null && !Arrays.equals(text.getBytes(UTF_8), event.valueBytes())) {
            request.header("jetlane-encoding", "base64");
            return JsonMapper.shared().writeValueAsBytes(Base64.getEncoder().encodeToString(event.valueBytes()));
        }
        return text != null && JsonText.isObjectOrArray(text)
                ? text.getBytes(UTF_8)
                : JsonMapper.shared().writeValueAsBytes(text);
    }
}
