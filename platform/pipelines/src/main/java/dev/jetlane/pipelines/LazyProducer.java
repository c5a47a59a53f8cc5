package dev.jetlane.pipelines;

import dev.jetlane.state.Broker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** A producer that costs nothing until it has something to send. A failed send is thrown by a later call. One thread. */
final class LazyProducer {
    private final Broker broker;
    private final Runnable prepare;
    private final Queue<Future<RecordMetadata>> unconfirmed = new ArrayDeque<>();
    private @Nullable Producer<byte[], byte[]> producer;

    /** @param prepare makes the topic, before the first send */
    LazyProducer(Broker broker, Runnable prepare) {
        this.broker = broker;
        this.prepare = prepare;
    }

    void send(ProducerRecord<byte[], byte[]> record) {
        if (producer == null) {
            prepare.run();
            producer = broker.producer(Map.of("max.block.ms", 5_000));
        }
        unconfirmed.add(producer.send(record));
        while (!unconfirmed.isEmpty() && unconfirmed.element().isDone()) {
            broker.topics().await(unconfirmed.remove());
        }
    }

    /** Returns when the broker has every record. */
    void flush() {
        while (!unconfirmed.isEmpty()) {
            broker.topics().await(unconfirmed.remove());
        }
    }

    void close() {
        if (producer != null) {
            producer.close(Duration.ofSeconds(1));
        }
    }
}
