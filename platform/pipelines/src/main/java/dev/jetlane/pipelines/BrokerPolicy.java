package dev.jetlane.pipelines;

import com.hazelcast.jet.core.Processor;
import dev.jetlane.internals.KafkaPolicy;
import dev.jetlane.state.Broker;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each source's positions on the broker after every snapshot. A job with no snapshot starts from them, unless it has
 * something to rebuild.
 */
record BrokerPolicy(PipelineId pipeline, boolean rebuilds) implements KafkaPolicy {
    @Override
    public Bookmarks bookmarks(Processor.Context source) {
        return new SourceBookmarks(Broker.of(source.hazelcastInstance()), source.vertexName());
    }

    @Override
    public void checkWritable(String topic) {
        if (OwnNames.isTopic(topic)) {
            throw new IllegalArgumentException(
                    "The topic '%s' is Jetlane's own, and no pipeline may write it".formatted(topic));
        }
    }

    private final class SourceBookmarks implements Bookmarks {
        private final String source;
        private final StoredPositions stored;
        private final LazyProducer producer;
        private final Map<TopicPartition, Long> written = new HashMap<>();

        SourceBookmarks(Broker broker, String source) {
            this.source = source;
            this.stored = new StoredPositions(broker, pipeline);
            this.producer = new LazyProducer(broker, () -> {});
        }

        @Override
        public @Nullable Long start(TopicPartition partition) {
            return rebuilds ? Long.valueOf(BEGINNING) : stored.find(source, partition);
        }

        @Override
        public void reached(Map<TopicPartition, Long> positions) {
            positions.forEach((partition, position) -> {
                if (!position.equals(written.put(partition, position))) {
                    producer.send(stored.toRecord(source, partition, position));
                }
            });
        }

        @Override
        public void close() {
            producer.close();
        }
    }
}
