package dev.jetlane.messaging.subscription;

import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.ledger.DeliveryProgress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subscription as it is now.
 *
 * @param running false where its job did not answer; the counts are then -1
 * @param backlog the records that are not done, leased ones included
 * @param retrying the keys, or records with no key, that are waiting for or making a further attempt
 * @param deadLetters those that have not been replayed
 * @param missed the offsets that retention removed before they were read
 */
public record SubscriptionStatus(
        String topic,
        String name,
        Mode mode,
        Duration lease,
        int maxAttempts,
        Duration backoff,
        boolean running,
        List<DeliveryProgress.ConsumerStatus> consumers,
        long backlog,
        int leased,
        int retrying,
        long deadLetters,
        long missed,
        List<DeliveryProgress.Blocker> blocking) {
    static SubscriptionStatus of(Subscription subscription, OwnerResponse.@Nullable Report answer) {
        OwnerResponse.Report report = answer == null ? OwnerResponse.Report.UNKNOWN : answer;
        DeliveryProgress progress = report.progress();
        return new SubscriptionStatus(
                subscription.topic(),
                subscription.name(),
                subscription.mode(),
                subscription.lease(),
                subscription.maxAttempts(),
                subscription.backoff(),
                answer != null,
                progress.consumers(),
                progress.unfinished() + report.unread(),
                progress.leased(),
                progress.retrying(),
                report.deadLetters(),
                report.missed(),
                progress.blocking());
    }
}
