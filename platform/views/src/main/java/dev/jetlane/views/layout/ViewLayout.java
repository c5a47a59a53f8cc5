package dev.jetlane.views.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.engine.operator.Publishing;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.TopicInfo;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * What a view's job is built for. When it changes, the job must be replaced.
 *
 * @param sources one for each input; it has no partitions where its topic does not exist
 */
public record ViewLayout(ViewId id, List<TopicInfo> sources, int shards, PublishingRole role) implements Serializable {
    private static final int LEAST_SHARDS = 8;

    /** Enough to use several members, and a multiple of the partitions, so that a shard's keys come from one of them. */
    public static int shardsFor(int partitions) {
        return (LEAST_SHARDS + partitions - 1) / partitions * partitions;
    }

    /** Reading is the larger part of the work and waits for the broker, so it gets two threads where it can use them. */
    public int readersPerWriter(int input, int writers) {
        return sources.get(input).partitions() >= 2 * writers ? 2 : 1;
    }

    /** Every input's partitions, in order. */
    public List<TopicPartition> partitions() {
        return sources.stream()
                .flatMap(source -> source.topicPartitions().stream())
                .toList();
    }

    public Publishing publishing() {
        return new Publishing(id.toString(), role.emits(), before().orElse(null));
    }

    /** The earlier publisher's checkpoint, in terms of these sources. A position in any other topic says nothing. */
    private Optional<Checkpoint> before() {
        return Optional.ofNullable(role.before())
                .map(json -> Checkpoint.read(json.getBytes(UTF_8)).moved(this::inSources));
    }

    private ShardProgress inSources(ShardProgress progress) {
        return ShardProgress.START
                .withWatermark(progress.watermark())
                .withInputs(sources.stream()
                        .map(source -> new TopicPosition(
                                source.name(),
                                source.id(),
                                0,
                                0,
                                progress.in(source.name())
                                        .filter(position -> position.id().equals(source.id()))
                                        .map(TopicPosition::partitions)
                                        .orElse(List.of())))
                        .toList());
    }

    /** How far all has been published once this job has ended: by it, or where it had not come so far, by the one before. */
    public String publishedUpTo(Checkpoint reached) {
        Checkpoint earlier = before().orElse(null);
        List<ShardCheckpoint> all = reached.moved(this::inSources).shards().stream()
                .map(shard -> earlier == null
                        ? shard
                        : new ShardCheckpoint(
                                shard.progress()
                                        .furthest(
                                                earlier.shards().size() == shards
                                                        ? earlier.shards()
                                                                .get(shard.shard())
                                                                .progress()
                                                        : earlier.least()),
                                shard.summary()))
                .toList();
        return new String(new Checkpoint(reached.stamp(), "", all).write(), UTF_8);
    }
}
