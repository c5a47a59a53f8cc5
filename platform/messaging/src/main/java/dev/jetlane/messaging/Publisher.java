package dev.jetlane.messaging;

import dev.jetlane.binding.RecordCodec;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;

/**
 * Writes events to users' topics. A receipt means that all replicas have them. Events of one key keep their order.
 * Failures are {@link Refused}, and a bad topic name is an {@link IllegalArgumentException}. Thread-safe;
 * keep one for a process.
 */
public final class Publisher implements AutoCloseable {
    private static final int MAX_QUEUED_PUBLISHES = 10_000;
    private static final int MAX_IDEMPOTENCY_KEY = 255;

    private final PublishPrecheck precheck;
    private final RecordCodec codec;
    private final Producer<byte[], byte[]> producer;
    private final List<ReceiptLog> receipts;
    private final ThreadPoolExecutor background = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_QUEUED_PUBLISHES),
            Daemons.named("jetlane-publisher"),
            (work, full) -> {
                throw PendingPublish.crowded();
            });

    /** A publisher that creates missing topics, with four partitions. */
    public Publisher(Broker broker) {
        this(broker, true);
    }

    Publisher(Broker broker, boolean createsTopics) {
        this.precheck = new PublishPrecheck(broker, createsTopics);
        this.codec = broker.records();
        this.producer = broker.producer(PendingPublish.PRODUCER_SETTINGS);
        this.receipts = IntStream.range(0, ReceiptLog.SLOTS)
                .mapToObj(slot -> new ReceiptLog(broker, slot))
                .toList();
        background.prestartCoreThread();
    }

    /** Blocks until the broker has every event. After a failure, some of them may have been written. */
    public Receipt publish(String topic, List<Event> events) {
        return PendingPublish.await(send(topic, events));
    }

    /**
     * Publishes all events or none. A call with the same topic and key, through any publisher of this namespace,
     * publishes nothing more and returns the first receipt; with other events it is a conflict. Needs the secret.
     */
    public Receipt publish(String topic, List<Event> events, String idempotencyKey) {
        if (idempotencyKey.isBlank() || idempotencyKey.length() > MAX_IDEMPOTENCY_KEY) {
            throw Refused.invalid("An idempotency key must have 1 to %d characters", MAX_IDEMPOTENCY_KEY);
        }
        var attempt = IdempotentPublish.of(topic, idempotencyKey, events);
        ReceiptLog log = receipts.get(attempt.slot());
        return BrokerRefusals.translating(topic, () -> {
            admit(topic, events);
            return log.publishOnce(attempt);
        });
    }

    /** Never blocks. Publishes are sent in the order of the calls. Do not block in the result's callbacks. */
    public CompletableFuture<Receipt> publishAsync(String topic, List<Event> events) {
        return CompletableFuture.completedFuture(events).thenComposeAsync(all -> send(topic, all), background);
    }

    private CompletableFuture<Receipt> send(String topic, List<Event> events) {
        return BrokerRefusals.translating(topic, () -> {
            admit(topic, events);
            return PendingPublish.start(producer, topic, PendingPublish.records(codec, topic, events));
        });
    }

    private void admit(String topic, List<Event> events) {
        if (events.isEmpty()) {
            throw Refused.invalid("There is no event to publish");
        }
        precheck.pass(topic);
    }

    /** Gives what is under way a few seconds to finish. */
    @Override
    public void close() {
        close(Duration.ofSeconds(5));
    }

    void close(Duration patience) {
        background.shutdown();
        try {
            background.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        precheck.close();
        receipts.forEach(ReceiptLog::close);
        producer.close(patience);
    }
}
