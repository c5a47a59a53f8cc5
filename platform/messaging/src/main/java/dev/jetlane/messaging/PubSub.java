package dev.jetlane.messaging;

import dev.jetlane.messaging.client.MessagingException;
import dev.jetlane.messaging.client.MessagingException.Reason;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * A small publish-and-subscribe client that needs only the broker. Subscribers keep no position; for one that lasts, or
 * that several consumers share, use a subscription. Any use after a shutdown has begun, a second shutdown included, is
 * an {@link IllegalStateException}. Other failures are {@link MessagingException}s. Thread-safe.
 */
public final class PubSub {
    private static final Duration DEFAULT_DRAIN = Duration.ofSeconds(30);

    private final Broker broker;
    private final UserTopics topics;
    private final Publisher publisher;
    private final boolean autoCreateTopics;
    private final Set<Subscriber> subscribers = ConcurrentHashMap.newKeySet();
    private final Semaphore progress = new Semaphore(0);
    /** Calls share it and a shutdown takes it, so that nothing starts behind a shutdown's back. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    private volatile boolean shutDown;

    private PubSub(Map<String, ?> kafka, boolean autoCreateTopics) {
        this.broker = new Broker(kafka, Namespace.DEFAULT, null);
        this.topics = new UserTopics(broker);
        this.publisher = new Publisher(broker, autoCreateTopics);
        this.autoCreateTopics = autoCreateTopics;
    }

    /** Starts building a client of the broker at {@code host:port}. */
    public static Builder at(String address) {
        return new Builder().kafkaProperties(Map.of("bootstrap.servers", address));
    }

    /** Collects a client's settings. */
    public static final class Builder {
        private final Map<String, Object> kafka = new HashMap<>();
        private boolean autoCreateTopics = true;

        private Builder() {}

        /** Adds ordinary Kafka client properties, such as those for TLS and SASL. */
        public Builder kafkaProperties(Map<String, ?> properties) {
            kafka.putAll(properties);
            return this;
        }

        /** On by default. When it is off, publishing or subscribing to an unknown topic is an error. */
        public Builder autoCreateTopics(boolean enabled) {
            autoCreateTopics = enabled;
            return this;
        }

        public PubSub connect() {
            return new PubSub(kafka, autoCreateTopics);
        }
    }

    /** Creates a topic with four partitions. It is an error if the topic exists. */
    public void createTopic(String topic) {
        createTopic(topic, TopicSettings.DEFAULT);
    }

    public void createTopic(String topic, TopicSettings settings) {
        if (!whileOpen(topic, () -> topics.create(topic, settings))) {
            throw new MessagingException(Reason.CONFLICT, "Topic '%s' exists already".formatted(topic));
        }
    }

    /** Waits for the broker's acknowledgement, never for a subscriber. After a timeout the event may still be written. */
    public Receipt publish(String topic, Event event, Duration timeout) {
        CompletableFuture<Receipt> receipt = whileOpen(topic, () -> publisher.publishAsync(topic, List.of(event)));
        try {
            return Waiting.result(receipt, timeout, "The publish");
        } catch (Refused e) {
            throw forApplication(topic, e);
        }
    }

    /**
     * Subscribes to every event that is published from now on.
     *
     * @param bufferLimit how many events the subscriber takes from its fetch at once; the fetch is limited to 4 MB
     * @param receiveTimeout how long each {@link Subscriber#receive} waits
     */
    public Subscriber subscribe(String topic, int bufferLimit, Duration receiveTimeout) {
        if (bufferLimit < 1 || receiveTimeout.isNegative()) {
            throw new IllegalArgumentException("Use a buffer limit of 1 or more, and a timeout of 0 or more");
        }
        return whileOpen(topic, () -> {
            TopicInfo found = autoCreateTopics ? topics.ensure(topic) : topics.require(topic);
            var reader = new TopicReader(broker, topic, topics.offsets(found, Start.LATEST), bufferLimit);
            var subscriber = new Subscriber(topic, reader, receiveTimeout, this::onProgress);
            subscribers.add(subscriber);
            return subscriber;
        });
    }

    private void onProgress() {
        subscribers.removeIf(subscriber -> !subscriber.isOpen());
        if (shutDown) {
            progress.release();
        }
    }

    /** Like {@link #gracefulShutdown(Duration)}, with 30 seconds to drain. */
    public boolean gracefulShutdown() {
        return gracefulShutdown(DEFAULT_DRAIN);
    }

    /**
     * Refuses publishing at once, lets subscribers receive what has been published, and closes them. Deletes no topic.
     *
     * @return whether every subscriber had drained in time
     */
    public boolean gracefulShutdown(Duration drain) {
        long deadline = System.nanoTime() + drain.toNanos();
        beginShutdown();
        try {
            publisher.close(drain);
            var ends = new HashMap<Subscriber, Map<Integer, Long>>();
            subscribers.forEach(each -> ends.put(each, topics.offsets(topics.require(each.topic()), Start.LATEST)));
            do {
                ends.entrySet()
                        .removeIf(end -> !end.getKey().isOpen() || end.getKey().hasReceived(end.getValue()));
            } while (!ends.isEmpty() && progress.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
            return ends.isEmpty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (BrokerUnavailable | Refused nothingToDrainFrom) {
            return false;
        } finally {
            release();
        }
    }

    /** Closes at once. Publishes under way may or may not be written. Deletes no topic. */
    public void forceShutdown() {
        beginShutdown();
        publisher.close(Duration.ZERO);
        release();
    }

    private void beginShutdown() {
        use.writeLock().lock();
        try {
            requireOpen();
            shutDown = true;
        } finally {
            use.writeLock().unlock();
        }
    }

    private void release() {
        subscribers.forEach(Subscriber::close);
        broker.close();
    }

    private <T> T whileOpen(String topic, Supplier<T> call) {
        use.readLock().lock();
        try {
            requireOpen();
            return BrokerRefusals.translating(topic, call);
        } catch (Refused e) {
            throw forApplication(topic, e);
        } finally {
            use.readLock().unlock();
        }
    }

    /** Applications meet one kind of failure, whether they use this client or a subscription's. */
    private static MessagingException forApplication(String topic, Refused refusal) {
        return refusal.reason() == Refused.Reason.TIMED_OUT
                ? new MessagingException(
                        Reason.UNAVAILABLE,
                        "The broker did not confirm the write to topic '%s' in time, so its outcome is unknown"
                                .formatted(topic),
                        refusal)
                : new MessagingException(
                        Reason.valueOf(refusal.reason().name()), String.valueOf(refusal.getMessage()), refusal);
    }

    private void requireOpen() {
        if (shutDown) {
            throw new IllegalStateException("This PubSub client has been shut down");
        }
    }
}
