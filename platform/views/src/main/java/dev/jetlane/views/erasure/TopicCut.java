package dev.jetlane.views.erasure;

import dev.jetlane.state.Broker;
import dev.jetlane.state.Topics;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.log.ViewLog;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/** All that a topic held at one moment, to be deleted later. Each call blocks. */
public record TopicCut(String topic, Map<TopicPartition, Long> ends) {

    /** Of a topic that does not exist, nothing. */
    public static TopicCut atEnd(Broker broker, String topic) {
        return atEnd(broker, topic, 0);
    }

    /** Leaves a log's checkpoints alone, which hold no keys. */
    public static TopicCut ofBlocks(Broker broker, ViewId id) {
        return atEnd(broker, id.logTopic(broker.namespace()), ViewLog.partitionOf(0));
    }

    private static TopicCut atEnd(Broker broker, String topic, int firstPartition) {
        Topics topics = broker.topics();
        return new TopicCut(
                topic,
                topics.describe(topic)
                        .map(found -> found.topicPartitions().subList(firstPartition, found.partitions()))
                        .map(partitions -> topics.await(topics.askWrittenEnds(partitions)))
                        .orElse(Map.of()));
    }

    /** By partition, the last offset of each that has ever had a record. */
    public Map<Integer, Long> lastOffsets() {
        return ends.entrySet().stream()
                .filter(end -> end.getValue() > 0)
                .collect(Collectors.toMap(end -> end.getKey().partition(), end -> end.getValue() - 1));
    }

    public void delete(Broker broker) {
        var before = new HashMap<TopicPartition, RecordsToDelete>();
        lastOffsets()
                .forEach((partition, last) ->
                        before.put(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(last + 1)));
        if (!before.isEmpty()) {
            broker.topics().await(broker.admin().deleteRecords(before).all());
        }
    }
}
