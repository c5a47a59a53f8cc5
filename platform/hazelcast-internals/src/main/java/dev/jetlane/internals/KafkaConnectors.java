package dev.jetlane.internals;

import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.impl.processor.ProcessorWrapper;
import com.hazelcast.jet.kafka.impl.StreamKafkaP;
import com.hazelcast.jet.kafka.impl.WriteKafkaP;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Jet's Kafka processors, made on the member. The public ones take the clients' settings into the job's definition. */
public final class KafkaConnectors {
    /** The work of one source processor. */
    public interface RecordDecoding<T> {
        Consumer<byte[], byte[]> connect();

        /** Null passes the record over. */
        @Nullable
        T decode(ConsumerRecord<byte[], byte[]> record);

        /** Called before a snapshot takes the records so far for done. May block. */
        void flush();

        void close();
    }

    private KafkaConnectors() {}

    public static <T> Processor source(String topic, RecordDecoding<T> decoding, EventTimePolicy<? super T> time) {
        var source =
                new StreamKafkaP<byte[], byte[], T>(any -> decoding.connect(), List.of(topic), decoding::decode, time);
        return new ProcessorWrapper(source) {
            @Override
            public boolean saveToSnapshot() {
                boolean saved = super.saveToSnapshot();
                decoding.flush();
                return saved;
            }

            @Override
            public void close() throws Exception {
                try {
                    super.close();
                } finally {
                    decoding.close();
                }
            }
        };
    }

    /** Writes at least once: a snapshot waits until the broker has every record before it. */
    public static <T> Processor sink(Map<String, ?> producer, Function<T, ProducerRecord<byte[], byte[]>> toRecord) {
        var settings = new Properties();
        settings.putAll(producer);
        settings.put("key.serializer", ByteArraySerializer.class);
        settings.put("value.serializer", ByteArraySerializer.class);
        return WriteKafkaP.<T, byte[], byte[]>supplier(settings, toRecord, false)
                .get();
    }
}
