package dev.jetlane.messaging.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.subscription.HttpTarget;
import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.state.Secret;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** Signs one webhook's requests as Standard Webhooks has it. Its keys are derived, so none is stored. Thread-safe. */
final class WebhookSigner {
    private static final int ID_BYTES = 18;

    private final byte[] idKey;
    private final byte[] key;
    private final byte[] earlierKey;
    private final @Nullable Instant overlapEnds;

    WebhookSigner(Secret secret, Subscription webhook) {
        HttpTarget target = requireNonNull(webhook.webhook());
        String purpose = "webhook " + webhook.id() + " ";
        this.idKey = webhook.id().getBytes(UTF_8);
        this.key = secret.derive(purpose + target.secretNumber());
        this.earlierKey = secret.derive(purpose + (target.secretNumber() - 1));
        this.overlapEnds = target.overlapEnds();
    }

    /** In the form that receivers' libraries take. */
    String secret() {
        return "whsec_" + base64(key);
    }

    /** For text that a receiver wrote, which might repeat what it was set up with. */
    String withoutSecrets(String text) {
        return text.replace(base64(key), "…").replace(base64(earlierKey), "…");
    }

    Map<String, String> headers(Message message, byte[] body, Instant now) {
        String id = idOf(message);
        String timestamp = String.valueOf(now.getEpochSecond());
        byte[] prefix = (id + "." + timestamp + ".").getBytes(UTF_8);
        String signatures = signature(key, prefix, body);
        if (overlapEnds != null && now.isBefore(overlapEnds)) {
            signatures += " " + signature(earlierKey, prefix, body);
        }
        return Map.of("webhook-id", id, "webhook-timestamp", timestamp, "webhook-signature", signatures);
    }

    /** The time tells a record from one that had its offset before the topic was shortened or made again. */
    private String idOf(Message message) {
        String record = message.partition() + "/" + message.offset() + "/" + message.timestamp();
        byte[] digest = Secret.hmac(idKey).doFinal(record.getBytes(UTF_8));
        return "msg_" + Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest, ID_BYTES));
    }

    private static String signature(byte[] key, byte[] prefix, byte[] body) {
        Mac mac = Secret.hmac(key);
        mac.update(prefix);
        return "v1," + base64(mac.doFinal(body));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
