package dev.jetlane.messaging.subscription;

import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Namespace;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a subscription. Any change to it replaces its job.
 *
 * @param id differs between two subscriptions that had the same name
 * @param revision counts the changes to this definition
 * @param webhook null unless its own job is its only consumer, and posts each message there
 */
public record Subscription(
        String id,
        long revision,
        String topic,
        String name,
        Mode mode,
        Duration lease,
        int maxAttempts,
        Duration backoff,
        Origin origin,
        long firstDeadLetter,
        @Nullable HttpTarget webhook)
        implements Serializable {
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    /** With the default back-off these outlast an outage of ten minutes behind the consumer. */
    private static final int DEFAULT_ATTEMPTS = 20;

    private static final Duration DEFAULT_BACKOFF = Duration.ofSeconds(1);

    /**
     * Where the subscription was started, or last rewound to. Partitions that are not listed start at their beginning.
     *
     * @param id differs after each rewind, which voids the checkpoint
     * @param topicId the offsets mean nothing in a later topic of the same name
     */
    public record Origin(String id, String topicId, Map<Integer, Long> offsets) implements Serializable {
        public Origin {
            offsets = Map.copyOf(offsets);
        }
    }

    static Subscription of(
            String topic, String name, SubscriptionSettings settings, Origin origin, long firstDeadLetter) {
        return new Subscription(
                UUID.randomUUID().toString(),
                1,
                topic,
                name,
                Objects.requireNonNullElse(settings.mode(), Mode.EXCLUSIVE),
                Objects.requireNonNullElse(settings.lease(), DEFAULT_LEASE),
                Objects.requireNonNullElse(settings.maxAttempts(), DEFAULT_ATTEMPTS),
                Objects.requireNonNullElse(settings.backoff(), DEFAULT_BACKOFF),
                origin,
                firstDeadLetter,
                null);
    }

    /** A name holds no dot, so no two subscriptions share this. */
    static String qualifiedName(String topic, String name) {
        return topic + "." + name;
    }

    public String qualifiedName() {
        return qualifiedName(topic, name);
    }

    public String jobName() {
        return "subscription " + qualifiedName();
    }

    public Subscription with(SubscriptionSettings settings) {
        if (settings.mode() != null && settings.mode() != mode) {
            throw Refused.conflict(
                    "Subscription '%s' of topic '%s' is %s, not %s; use that mode, or another name",
                    name, topic, mode, settings.mode());
        }
        Duration newLease = Objects.requireNonNullElse(settings.lease(), lease);
        int newAttempts = Objects.requireNonNullElse(settings.maxAttempts(), maxAttempts);
        Duration newBackoff = Objects.requireNonNullElse(settings.backoff(), backoff);
        boolean same = newLease.equals(lease) && newAttempts == maxAttempts && newBackoff.equals(backoff);
        return same ? this : revised(newLease, newAttempts, newBackoff, origin, webhook);
    }

    Subscription rewoundTo(Origin newOrigin) {
        return revised(lease, maxAttempts, backoff, newOrigin, webhook);
    }

    public Subscription postingTo(HttpTarget target) {
        return target.equals(webhook) ? this : revised(lease, maxAttempts, backoff, origin, target);
    }

    private Subscription revised(
            Duration newLease, int newAttempts, Duration newBackoff, Origin newOrigin, @Nullable HttpTarget target) {
        return new Subscription(
                id,
                revision + 1,
                topic,
                name,
                mode,
                newLease,
                newAttempts,
                newBackoff,
                newOrigin,
                firstDeadLetter,
                target);
    }

    String stateTopic(Namespace namespace) {
        return namespace.ownTopic("subscription." + id);
    }

    String group(Namespace namespace) {
        return namespace.clientId("subscription." + qualifiedName());
    }

    TopicPartition deadLetters(Namespace namespace) {
        return new TopicPartition(namespace.deadLetterTopic(qualifiedName()), 0);
    }
}
