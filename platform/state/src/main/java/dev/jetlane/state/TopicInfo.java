package dev.jetlane.state;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** A topic as it is now. The id differs between two topics that had the same name, on brokers that have topic ids */
public record TopicInfo(String name, String id, int partitions) implements Serializable {
    public static TopicInfo of(TopicDescription topic) {
        return new TopicInfo(
                topic.name(),
                String.valueOf(topic.topicId()),
                topic.partitions().size());
    }

    public boolean hasId() {
        return !id.equals("null") && !id.equals(Uuid.ZERO_UUID.toString());
    }

    public List<TopicPartition> topicPartitions() {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }
}
