package dev.jetlane.views.layout;

import dev.jetlane.state.TopicInfo;
import java.io.Serializable;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a view's job is built for. When it changes, the job must be replaced.
 *
 * @param sources one for each input; it has no partitions where its topic does not exist
 * @param published what an earlier deployment of this window has published
 */
public record ViewLayout(
        ViewId id,
        List<TopicInfo> sources,
        int shards,
        @Nullable PublishedResults published) implements Serializable {
    private static final int LEAST_SHARDS = 8;

    /** Enough to use several members, and a multiple of the partitions, so that a shard's keys come from one of them. */
    public static int shardsFor(int partitions) {
        return (LEAST_SHARDS + partitions - 1) / partitions * partitions;
    }

    /** Every input's partitions, in order. */
    public List<TopicPartition> partitions() {
        return sources.stream()
                .flatMap(source -> source.topicPartitions().stream())
                .toList();
    }
}
