package dev.jetlane.messaging.webhook;

import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.ledger.DeliveryProgress;
import dev.jetlane.messaging.subscription.DeliveryOutcomes;
import dev.jetlane.messaging.subscription.HttpTarget;
import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.messaging.subscription.SubscriptionStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A webhook as it is now. The counts are those of {@link SubscriptionStatus}, and -1 where they are not known.
 *
 * @param url without its query, which is often a credential
 * @param state {@code running}; {@code retrying} while a record has failed and is not done; {@code failing} where it has
 *     a {@code problem}; or {@code unknown} where its job does not answer
 * @param lastProblem the latest failed request, however long ago
 */
public record WebhookStatus(
        String name,
        String topic,
        String url,
        Duration timeout,
        int concurrency,
        int maxAttempts,
        Duration backoff,
        String state,
        @Nullable String problem,
        long backlog,
        int retrying,
        long deadLetters,
        long missed,
        long delivered,
        @Nullable Instant lastDelivered,
        DeliveryOutcomes.@Nullable Rejection lastProblem,
        List<DeliveryProgress.Blocker> blocking) {

    static WebhookStatus of(Subscription subscription, SubscriptionStatus status) {
        HttpTarget target = requireNonNull(subscription.webhook());
        String state = status.problem() != null
                ? "failing"
                : !status.running() ? "unknown" : status.retrying() > 0 ? "retrying" : "running";
        return new WebhookStatus(
                status.name(),
                status.topic(),
                target.url().replaceFirst("\\?.+", "?…"),
                target.timeout(),
                target.concurrency(),
                status.maxAttempts(),
                status.backoff(),
                state,
                status.problem(),
                status.backlog(),
                status.retrying(),
                status.deadLetters(),
                status.missed(),
                status.outcomes().acknowledged(),
                status.outcomes().lastAcknowledged(),
                status.outcomes().lastFailure(),
                status.blocking());
    }
}
