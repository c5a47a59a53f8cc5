package dev.jetlane.internals;

import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.kafka.impl.StreamKafkaP;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Jet's Kafka source, in a form that its Core API does not offer. */
public final class CoreKafkaSource {
    private CoreKafkaSource() {}

    /**
     * The source around a consumer of the caller's own. Each call of {@code complete} polls once, with no timeout, and gives the
     * records to the projection; it never uses its outbox. It asks the consumer for the topic's partitions, and assigns
     * partition p to the processor p modulo their number. It neither seeks nor commits.
     */
    public static Processor of(
            String topic,
            org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer,
            Consumer<ConsumerRecord<byte[], byte[]>> projection) {
        return new StreamKafkaP<byte[], byte[], Object>(
                context -> consumer,
                List.of(topic),
                record -> {
                    projection.accept(record);
                    return null;
                },
                EventTimePolicy.noEventTime());
    }
}
