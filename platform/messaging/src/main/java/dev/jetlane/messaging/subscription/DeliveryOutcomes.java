package dev.jetlane.messaging.subscription;

import dev.jetlane.messaging.ledger.Ledger;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What consumers have said of a subscription's messages, over its whole life.
 *
 * @param lastFailure the latest negative acknowledgement
 */
public record DeliveryOutcomes(
        long acknowledged,
        @Nullable Instant lastAcknowledged,
        @Nullable Rejection lastFailure) {
    static final DeliveryOutcomes NONE = new DeliveryOutcomes(0, null, null);
    static final DeliveryOutcomes UNKNOWN = new DeliveryOutcomes(-1, null, null);

    public record Rejection(Instant time, String reason) {}

    DeliveryOutcomes after(Ledger.Settled settled, Instant now) {
        String reason = settled.lastRejection();
        return new DeliveryOutcomes(
                acknowledged + settled.acknowledged(),
                settled.acknowledged() > 0 ? now : lastAcknowledged,
                reason == null ? lastFailure : new Rejection(now, reason));
    }
}
