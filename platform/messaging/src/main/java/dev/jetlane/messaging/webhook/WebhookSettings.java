package dev.jetlane.messaging.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.messaging.subscription.HttpTarget;
import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.refusal.Refused;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a webhook should be like. A null leaves that setting as it is, or at its default in a new webhook, which needs a
 * topic and a URL. A bad value is an {@link IllegalArgumentException}.
 *
 * @param from counts only when the webhook is made
 * @param timeout for one request, from connecting to the end of the reply
 */
public record WebhookSettings(
        @Nullable String topic,
        @Nullable String url,
        @Nullable Start from,
        @Nullable Duration timeout,
        @Nullable Integer concurrency,
        @Nullable Integer maxAttempts,
        @Nullable Duration backoff) {

    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);
    private static final int DEFAULT_CONCURRENCY = 16;
    private static final int MAX_CONCURRENCY = 64;

    /** A back-off stops growing at a minute, so these outlast a day. */
    private static final int DEFAULT_ATTEMPTS = 1500;

    private static final int MAX_URL = 2000;

    public WebhookSettings {
        if (url != null) {
            checkUrl(url);
        }
        if (timeout != null && (timeout.compareTo(SHORTEST_TIMEOUT) < 0 || timeout.compareTo(LONGEST_TIMEOUT) > 0)) {
            throw new IllegalArgumentException(
                    "A webhook cannot have timeout %s; use 100 ms to 5 minutes".formatted(timeout));
        }
        if (concurrency != null && (concurrency < 1 || concurrency > MAX_CONCURRENCY)) {
            throw new IllegalArgumentException(
                    "A webhook cannot have concurrency %d; use 1 to %d".formatted(concurrency, MAX_CONCURRENCY));
        }
        // These two have a subscription's limits.
        var unused = new SubscriptionSettings(null, from, null, maxAttempts, backoff);
    }

    SubscriptionSettings ofNewSubscription() {
        return new SubscriptionSettings(Mode.KEY_SHARED, from, null, DEFAULT_ATTEMPTS, null);
    }

    Subscription appliedTo(Subscription subscription) {
        HttpTarget before = subscription.webhook();
        if (before == null) {
            before = new HttpTarget(required(url, "url"), DEFAULT_TIMEOUT, DEFAULT_CONCURRENCY, 0, null);
        }
        var target = new HttpTarget(
                requireNonNullElse(url, before.url()),
                requireNonNullElse(timeout, before.timeout()),
                requireNonNullElse(concurrency, before.concurrency()),
                before.secretNumber(),
                before.overlapEnds());
        return subscription
                .with(new SubscriptionSettings(null, null, WebhookSender.leaseFor(target), maxAttempts, backoff))
                .postingTo(target);
    }

    static String required(@Nullable String value, String field) {
        if (value == null) {
            throw Refused.invalid("A new webhook needs the field '%s'", field);
        }
        return value;
    }

    /** The refusals do not repeat the URL, which may hold a credential. */
    private static void checkUrl(String url) {
        if (url.length() > MAX_URL) {
            throw new IllegalArgumentException(
                    "The URL has %d characters; use %d or fewer".formatted(url.length(), MAX_URL));
        }
        URI uri;
        try {
            uri = new URI(url).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The URL is malformed: " + e.getReason(), e);
        }
        boolean http = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
        if (!http || uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > 65_535) {
            throw new IllegalArgumentException(
                    "The URL must be http:// or https://, then a host, and a port from 1 to 65535 if any");
        }
        if (uri.getRawUserInfo() != null || uri.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    "The URL cannot have a user, a password or a '#' part; have the receiver check the signature");
        }
    }
}
