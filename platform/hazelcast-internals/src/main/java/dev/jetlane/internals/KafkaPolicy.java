package dev.jetlane.internals;

import com.hazelcast.jet.core.Processor;
import java.io.Serializable;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Says where the Kafka sources of a user's pipeline start, and where its Kafka sinks may write. Stored in the job. */
public interface KafkaPolicy extends Serializable {
    /** The position of a partition's first record, wherever retention has left it. */
    long BEGINNING = 0;

    /** Called once for each processor of a source. */
    Bookmarks bookmarks(Processor.Context source);

    /** Throws for a topic that no pipeline may write. */
    void checkWritable(String topic);

    /** The positions of one source processor. Used by that processor alone, and may block. */
    interface Bookmarks {
        /** Where to read a partition that Jet's snapshot says nothing about; null leaves it to the consumer. */
        @Nullable
        Long start(TopicPartition partition);

        /** A snapshot is complete, so every record before these positions has reached the sinks. */
        void reached(Map<TopicPartition, Long> positions);

        void close();
    }
}
