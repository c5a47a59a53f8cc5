package dev.jetlane.pipelines;

import dev.jetlane.api.Decoder;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.internals.KafkaConnectors;
import dev.jetlane.state.Broker;
import dev.jetlane.state.StoredLetter;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one source processor. One that cannot be read is a dead letter before any snapshot passes it. */
final class TopicDecoding<T> implements KafkaConnectors.RecordDecoding<T> {
    /** Jet's source learns of new partitions only when the consumer's metadata is this old. */
    private static final int METADATA_MILLIS = 5_000;

    private final Broker broker;
    private final PipelineId pipeline;
    private final Decoder<T> decoder;
    private final LazyProducer letters;

    TopicDecoding(Broker broker, PipelineId pipeline, Decoder<T> decoder) {
        this.broker = broker;
        this.pipeline = pipeline;
        this.decoder = decoder;
        String topic = broker.namespace().deadLetterTopic(pipeline.name());
        this.letters = new LazyProducer(broker, () -> StoredLetter.ensureTopic(broker, topic));
    }

    @Override
    public Consumer<byte[], byte[]> connect() {
        return broker.consumer(Map.of("metadata.max.age.ms", METADATA_MILLIS));
    }

    @Override
    public @Nullable T decode(ConsumerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            return reject(record, "The record has no value");
        }
        T event;
        try {
            event = decoder.decode(record.value());
        } catch (Unreadable e) {
            return reject(record, e.reason());
        } catch (Exception | StackOverflowError e) {
            return reject(record, "Reading the event failed: " + e);
        }
        return event == null ? reject(record, "The decoder returned null") : event;
    }

    private @Nullable T reject(ConsumerRecord<byte[], byte[]> record, String reason) {
        var letter = new StoredLetter(
                pipeline.toString(),
                record.topic(),
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                reason);
        letters.send(letter.toRecord(broker.namespace().deadLetterTopic(pipeline.name())));
        return null;
    }

    @Override
    public void flush() {
        letters.flush();
    }

    @Override
    public void close() {
        letters.close();
    }
}
