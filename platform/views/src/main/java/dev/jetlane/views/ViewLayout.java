package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.state.TopicInfo;
import java.io.Serializable;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * What a view's job is built for. When it changes, the job must be replaced.
 *
 * @param source has no partitions where the topic has been deleted
 * @param shards the source's partition count when the view first saw it; later partitions are shared out among them
 */
public record ViewLayout(ViewId id, TopicInfo source, int shards) implements Serializable {
    /** Agrees with the Java producer's partitioner, so that records keyed by the view's key need no forwarding. */
    int shardOf(String key) {
        return shards == 1 ? 0 : Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % shards;
    }

    List<TopicPartition> sourcePartitions(int shard) {
        return source.topicPartitions().stream()
                .filter(partition -> partition.partition() % shards == shard)
                .toList();
    }
}
