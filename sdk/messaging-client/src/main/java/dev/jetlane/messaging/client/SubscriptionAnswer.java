package dev.jetlane.messaging.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link SubscriptionCall}, given only once the broker has what the call changed.
 *
 * @param stale the ids that the call named and that were not leased any more
 * @param waitedMillis how long the call waited before its messages were leased
 * @param left whether the consumer left while the call was waiting
 * @param refusal why the consumer may not join; a {@link SubscriptionChannel} turns it into an exception
 */
public record SubscriptionAnswer(
        List<Message> messages,
        List<String> stale,
        Mode mode,
        long leaseMillis,
        long waitedMillis,
        boolean left,
        @Nullable String refusal) {}
