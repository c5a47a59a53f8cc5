package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.messaging.client.SubscriptionCall;
import dev.jetlane.messaging.client.VersionedCbor;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The callers' end of the line to subscriptions' owners. A caller need not know where an owner runs, or whether one
 * does yet: a request is repeated until it is answered or its time is up. Thread-safe.
 */
final class OwnerClient implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerClient.class);
    private static final int MAX_WAITING = 10_000;
    private static final long REPEAT_MILLIS = 200;

    private final HazelcastInstance hazelcast;
    private final int line = ThreadLocalRandom.current().nextInt(OwnerResponse.LINES);
    private final ITopic<byte[]> responses;
    private final UUID listener;
    private final Map<Long, CompletableFuture<OwnerResponse>> waiting = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Daemons.named("jetlane-subscription-calls"));

    OwnerClient(HazelcastInstance hazelcast) {
        this.hazelcast = hazelcast;
        this.responses = OwnerResponse.topic(hazelcast, line);
        this.listener = responses.addMessageListener(message -> deliver(message.getMessageObject()));
        timer.setRemoveOnCancelPolicy(true);
    }

    /**
     * Sends a request, without blocking.
     *
     * @param definition asked before each repeat, so that a subscription that was deleted meanwhile is an error at once
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback only cleans up.
    CompletableFuture<OwnerResponse> send(
            Supplier<Subscription> definition,
            OwnerRequest.Kind kind,
            @Nullable SubscriptionCall call,
            Duration patience) {
        if (waiting.size() >= MAX_WAITING) {
            return CompletableFuture.failedFuture(Refused.unavailable("Too many calls are waiting for subscriptions"));
        }
        var address = new OwnerRequest.Address(line, ThreadLocalRandom.current().nextLong());
        long deadline = System.nanoTime() + patience.toNanos();
        var response = new CompletableFuture<OwnerResponse>();
        Runnable attempt = () -> {
            try {
                Subscription subscription = definition.get();
                if (System.nanoTime() > deadline) {
                    throw silence(subscription);
                }
                publish(subscription, new OwnerRequest(address, subscription.revision(), kind, call));
            } catch (RuntimeException e) {
                response.completeExceptionally(e);
            }
        };
        Future<?> repeats = timer.scheduleWithFixedDelay(attempt, REPEAT_MILLIS, REPEAT_MILLIS, TimeUnit.MILLISECONDS);
        waiting.put(address.id(), response);
        response.whenComplete((answer, failure) -> {
            waiting.remove(address.id());
            repeats.cancel(false);
        });
        attempt.run();
        return response;
    }

    private void publish(Subscription subscription, OwnerRequest request) {
        try {
            OwnerRequest.topic(hazelcast, subscription).publishAsync(VersionedCbor.write(request));
        } catch (HazelcastException | IllegalStateException e) {
            LOG.debug("A request to {} will be repeated", subscription.jobName(), e);
        }
    }

    private void deliver(byte[] bytes) {
        OwnerResponse response = VersionedCbor.read(bytes, OwnerResponse.class);
        CompletableFuture<OwnerResponse> caller = waiting.get(response.id());
        if (caller != null) {
            caller.complete(response);
        }
    }

    private static Refused silence(Subscription subscription) {
        return Refused.unavailable(
                "Subscription '%s' of topic '%s' does not answer: its job is starting, or the cluster, the broker or the topic is away",
                subscription.name(), subscription.topic());
    }

    @Override
    public void close() {
        timer.shutdownNow();
        waiting.values()
                .forEach(caller -> caller.completeExceptionally(Refused.unavailable("This process is stopping")));
        try {
            responses.removeMessageListener(listener);
        } catch (HazelcastException | IllegalStateException e) {
            LOG.debug("The listener went with the cluster", e);
        }
    }
}
