package dev.jetlane.messaging.client;

import dev.jetlane.messaging.client.MessagingException.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** A line to one subscription. Thread-safe. */
public interface SubscriptionChannel {
    /** Through a gateway, the result fails with a {@link MessagingException}. Sending the same call again is safe. */
    CompletableFuture<SubscriptionAnswer> send(SubscriptionCall call);

    default SubscriptionAnswer call(SubscriptionCall call) {
        return await(send(call));
    }

    /** Waits for a result, and throws its failure as it is. */
    static <T> T await(CompletableFuture<T> result) {
        try {
            return result.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MessagingException(Reason.UNAVAILABLE, "The call was interrupted", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new CompletionException(e.getCause());
        }
    }
}
