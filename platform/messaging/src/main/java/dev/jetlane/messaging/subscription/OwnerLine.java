package dev.jetlane.messaging.subscription;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.messaging.client.SubscriptionAnswer;
import dev.jetlane.messaging.client.SubscriptionCall;
import dev.jetlane.messaging.client.SubscriptionChannel;
import dev.jetlane.messaging.ledger.DeliveryProgress;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The line from a consumer inside a subscription's own job. Calls fail as unavailable after ten seconds. Thread-safe. */
public final class OwnerLine implements SubscriptionChannel, AutoCloseable {
    private final Subscription subscription;
    private final OwnerClient owner;

    public OwnerLine(HazelcastInstance member, Subscription subscription) {
        this.subscription = subscription;
        this.owner = new OwnerClient(member);
    }

    @Override
    public CompletableFuture<SubscriptionAnswer> send(SubscriptionCall call) {
        return owner.send(() -> subscription, OwnerRequest.Kind.CALL, call, Subscriptions.PATIENCE)
                .thenApply(OwnerResponse::accepted);
    }

    /** The ids of the consumers that the owner takes to be present. */
    public CompletableFuture<List<String>> consumers() {
        return owner.send(() -> subscription, OwnerRequest.Kind.REPORT, null, Subscriptions.PATIENCE)
                .thenApply(response -> requireNonNull(response.report()).progress().consumers().stream()
                        .map(DeliveryProgress.ConsumerStatus::id)
                        .toList());
    }

    @Override
    public void close() {
        owner.close();
    }
}
