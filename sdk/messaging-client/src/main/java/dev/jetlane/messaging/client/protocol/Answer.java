package dev.jetlane.messaging.client.protocol;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Call}, given only once the broker has what the call changed.
 *
 * @param stale the ids that the call named and that were not leased any more
 * @param waitedMillis how long the call waited before its messages were leased
 * @param left whether the consumer left while the call was waiting
 * @param refusal why the consumer may not join; a {@link Channel} turns it into an exception
 */
public record Answer(
        List<Message> messages,
        List<String> stale,
        Mode mode,
        long leaseMillis,
        long waitedMillis,
        boolean left,
        @Nullable String refusal) {}
