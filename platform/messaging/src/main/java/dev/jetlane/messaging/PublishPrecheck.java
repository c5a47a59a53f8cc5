package dev.jetlane.messaging;

import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Checks, before anything is sent, that the broker answers and the topic exists. A producer would otherwise hold the
 * events until it gave up, and leave their fate unknown. Once the broker has failed to answer, callers are refused at
 * once while a single check runs in the background. Thread-safe.
 */
final class PublishPrecheck {
    private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int MAX_REMEMBERED_TOPICS = 10_000;

    private final Broker broker;
    private final Consumer<String> check;
    private final Map<String, Long> checkedAt = new ConcurrentHashMap<>();
    private final AtomicBoolean down = new AtomicBoolean();
    private volatile boolean closed;

    PublishPrecheck(Broker broker, boolean createsTopics) {
        var topics = new UserTopics(broker);
        this.broker = broker;
        this.check = createsTopics ? topics::ensure : topics::require;
    }

    void pass(String topic) {
        Long checked = checkedAt.get(topic);
        if (checked != null && System.nanoTime() - checked < TRUSTED_NANOS) {
            return;
        }
        UserTopics.requireWritable(topic);
        if (down.get()) {
            throw unavailable();
        }
        try {
            check.accept(topic);
        } catch (BrokerUnavailable e) {
            if (down.compareAndSet(false, true)) {
                awaitBroker();
            }
            throw unavailable();
        }
        if (checkedAt.size() > MAX_REMEMBERED_TOPICS) {
            checkedAt.clear();
        }
        checkedAt.put(topic, System.nanoTime());
    }

    void close() {
        closed = true;
    }

    /** Any outcome but a timeout lets callers try for themselves again. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback sees every outcome.
    private void awaitBroker() {
        broker.admin().describeCluster().nodes().whenComplete((nodes, failure) -> {
            if (failure instanceof org.apache.kafka.common.errors.TimeoutException && !closed) {
                CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(this::awaitBroker);
            } else {
                down.set(false);
            }
        });
    }

    private Refused unavailable() {
        return Refused.unavailable("The broker at %s does not answer. Nothing was published.", broker.address());
    }
}
