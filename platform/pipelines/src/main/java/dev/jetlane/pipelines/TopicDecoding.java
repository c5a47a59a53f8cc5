package dev.jetlane.pipelines;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.Decoder;
import dev.jetlane.api.TryAgainLater;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.internals.KafkaConnectors;
import dev.jetlane.state.Broker;
import dev.jetlane.state.FramedRecords;
import dev.jetlane.state.StoredLetter;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one source processor. One that cannot be read is a dead letter before any snapshot passes it. */
final class TopicDecoding<T> implements KafkaConnectors.RecordDecoding<T> {
    /** Jet's source learns of new partitions only when the consumer's metadata is this old. */
    private static final int METADATA_MILLIS = 5_000;

    private final Broker broker;
    private final PipelineId pipeline;
    private final Decoder<T> decoder;
    private final LazyProducer letters;

    private final PipelineWaits waits;

    /** What the last poll's records gave: null for a dead letter. */
    private final IdentityHashMap<ConsumerRecord<byte[], byte[]>, @Nullable T> decoded = new IdentityHashMap<>();

    TopicDecoding(HazelcastInstance member, PipelineId pipeline, Function<RecordCodec, Decoder<T>> decoder) {
        this.broker = Broker.of(member);
        this.pipeline = pipeline;
        this.decoder = decoder.apply(broker.records());
        this.waits = new PipelineWaits(member, pipeline);
        String topic = broker.namespace().deadLetterTopic(pipeline.name());
        this.letters = new LazyProducer(broker, () -> StoredLetter.ensureTopic(broker, topic));
    }

    @Override
    public Consumer<byte[], byte[]> connect() {
        Map<String, Object> settings = broker.consumerSettings(Map.of("metadata.max.age.ms", METADATA_MILLIS));
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                return decodable(super.poll(timeout), this);
            }
        };
    }

    /** Jet takes each record that a poll gives for read, so one that must wait, and those behind it, are not given. */
    private ConsumerRecords<byte[], byte[]> decodable(ConsumerRecords<byte[], byte[]> polled, Consumer<?, ?> consumer) {
        var ready = new HashMap<TopicPartition, List<ConsumerRecord<byte[], byte[]>>>();
        var next = new HashMap<>(polled.nextOffsets());
        for (TopicPartition partition : polled.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
            int count = 0;
            try {
                for (; count < records.size(); count++) {
                    decoded.put(records.get(count), read(records.get(count)));
                }
            } catch (TryAgainLater why) {
                consumer.seek(partition, records.get(count).offset());
                next.put(partition, new OffsetAndMetadata(records.get(count).offset()));
                waits.await(why);
            }
            if (count > 0) {
                ready.put(partition, records.subList(0, count));
            }
        }
        return new ConsumerRecords<>(ready, next);
    }

    @Override
    public @Nullable T decode(ConsumerRecord<byte[], byte[]> record) {
        return decoded.remove(record);
    }

    private @Nullable T read(ConsumerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            return reject(record, "The record has no value");
        }
        T event;
        try {
            event = decoder.decode(requireNonNull(FramedRecords.value(record)));
        } catch (TryAgainLater why) {
            throw why;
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
