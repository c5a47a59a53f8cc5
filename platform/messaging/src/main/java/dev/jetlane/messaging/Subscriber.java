package dev.jetlane.messaging;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Gets every event that is published to a topic after {@link PubSub#subscribe} has returned. Events wait in the broker,
 * so a slow subscriber loses none, within the topic's retention, and holds up nobody. Thread-safe.
 */
public final class Subscriber implements AutoCloseable {
    private final String topic;
    private final TopicReader reader;
    private final Duration receiveTimeout;
    private final Runnable onProgress;
    private final Queue<StoredEvent> buffer = new ArrayDeque<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Map<Integer, Long> receivedUpTo;

    Subscriber(String topic, TopicReader reader, Duration receiveTimeout, Runnable onProgress) {
        this.topic = topic;
        this.reader = reader;
        this.receiveTimeout = receiveTimeout;
        this.onProgress = onProgress;
        this.receivedUpTo = reader.positions();
    }

    /**
     * The next event, or empty where none came within the receive timeout.
     *
     * @throws IllegalStateException once this subscriber or its client is closed, also in a call that is waiting then
     */
    public synchronized Optional<StoredEvent> receive() {
        if (closed.get()) {
            throw isClosed();
        }
        if (buffer.isEmpty()) {
            fill();
        }
        Optional<StoredEvent> next = Optional.ofNullable(buffer.poll());
        if (buffer.isEmpty()) {
            receivedUpTo = reader.positions();
            onProgress.run();
        }
        return next;
    }

    /** A read may end early and empty, when it has only passed a transaction's marker. */
    private void fill() {
        long deadline = System.nanoTime() + receiveTimeout.toNanos();
        try {
            do {
                buffer.addAll(reader.read(Duration.ofNanos(Math.max(0, deadline - System.nanoTime()))));
            } while (buffer.isEmpty() && System.nanoTime() < deadline);
        } catch (WakeupException e) {
            throw isClosed();
        }
    }

    String topic() {
        return topic;
    }

    boolean isOpen() {
        return !closed.get();
    }

    boolean hasReceived(Map<Integer, Long> ends) {
        return TopicReader.reached(receivedUpTo, ends);
    }

    private IllegalStateException isClosed() {
        return new IllegalStateException("This subscriber of '%s' is closed".formatted(topic));
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            reader.wake();
            synchronized (this) {
                reader.close();
            }
            onProgress.run();
        }
    }
}
