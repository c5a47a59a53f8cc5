package dev.jetlane.messaging.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription should be like. A null leaves that setting as it is, or at its default in a new subscription.
 *
 * @param mode {@code exclusive} by default; it cannot be changed later
 * @param from {@code latest} by default; it counts only when the subscription is made
 * @param lease how long a consumer may keep a message, or stay silent; 30 seconds by default
 * @param maxAttempts after this many failed attempts a message is a dead letter; 20 by default, which takes about 14 minutes
 * @param backoff the pause after a first negative acknowledgement, doubled for each further one; 1 second by default
 */
public record SubscriptionSettings(
        @Nullable Mode mode,
        @Nullable Start from,
        @Nullable Duration lease,
        @Nullable Integer maxAttempts,
        @Nullable Duration backoff) {
    public static final SubscriptionSettings DEFAULT = new SubscriptionSettings(null, null, null, null, null);

    private static final int MOST_ATTEMPTS = 1_000_000;

    public SubscriptionSettings {
        requireWithin("lease", lease, Duration.ofMillis(500), Duration.ofHours(12));
        requireWithin("backoff", backoff, Duration.ZERO, Duration.ofHours(1));
        requireWithin("maxAttempts", maxAttempts, 1, MOST_ATTEMPTS);
    }

    public static SubscriptionSettings of(Mode mode) {
        return new SubscriptionSettings(mode, null, null, null, null);
    }

    public SubscriptionSettings from(Start start) {
        return new SubscriptionSettings(mode, start, lease, maxAttempts, backoff);
    }

    public SubscriptionSettings withLease(Duration length) {
        return new SubscriptionSettings(mode, from, length, maxAttempts, backoff);
    }

    public SubscriptionSettings withMaxAttempts(int attempts) {
        return new SubscriptionSettings(mode, from, lease, attempts, backoff);
    }

    public SubscriptionSettings withBackoff(Duration firstPause) {
        return new SubscriptionSettings(mode, from, lease, maxAttempts, firstPause);
    }

    private static <T extends Comparable<T>> void requireWithin(String name, @Nullable T value, T least, T most) {
        if (value != null && (value.compareTo(least) < 0 || value.compareTo(most) > 0)) {
            throw new IllegalArgumentException(
                    "A subscription cannot have %s %s; use %s to %s".formatted(name, value, least, most));
        }
    }
}
