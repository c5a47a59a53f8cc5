package dev.jetlane.views.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.engine.operator.Slicing;
import dev.jetlane.engine.plan.Operation;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.LetterCursor;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.ShardSummary;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.TopicInfo;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far a window had come when it was undeployed, so that the next deployment need not publish its results again.
 *
 * @param resultTopicId the broker's id of the topic that has the results
 * @param checkpoint its last one, as JSON
 */
public record PublishedResults(String resultTopic, String resultTopicId, long size, long step, String checkpoint)
        implements Serializable {
    /** A window that had not yet come as far as its own predecessor keeps that one's place. */
    public static PublishedResults of(TopicInfo results, Slicing slicing, Checkpoint reached, ViewLayout layout) {
        PublishedResults earlier = layout.published();
        List<ShardCheckpoint> shards = reached.shards().stream()
                .map(shard -> new ShardCheckpoint(
                        earlier == null
                                ? shard.progress()
                                : shard.progress().furthest(earlier.of(shard.shard(), layout.sources())),
                        ShardSummary.empty(shard.shard())))
                .toList();
        String json = new String(new Checkpoint(reached.stamp(), "", shards).write(), UTF_8);
        return new PublishedResults(results.name(), results.id(), slicing.size(), slicing.step(), json);
    }

    public Checkpoint reached() {
        return Checkpoint.read(checkpoint.getBytes(UTF_8));
    }

    /** Whether the window would publish the same slices of the same topics to the same topic. */
    public boolean areThoseOf(Plan<?> plan, TopicInfo results) {
        return plan.operation() instanceof Operation.Slices<?> slices
                && slices.slicing().size() == size
                && slices.slicing().step() == step
                && results.name().equals(resultTopic)
                && results.id().equals(resultTopicId)
                && reached().furthest().inputs().stream()
                        .map(TopicPosition::topic)
                        .toList()
                        .equals(plan.topics());
    }

    /** For one shard. Positions in a topic that has been made again since say nothing, and are left out. */
    public ShardProgress of(int shard, List<TopicInfo> sources) {
        ShardProgress progress = reached().shards().get(shard).progress();
        List<TopicPosition> inputs = IntStream.range(0, sources.size())
                .mapToObj(input -> {
                    TopicPosition position = progress.inputs().get(input);
                    boolean same = position.id().equals(sources.get(input).id());
                    return new TopicPosition(
                            position.topic(), sources.get(input).id(), 0, 0, same ? position.partitions() : List.of());
                })
                .toList();
        return new ShardProgress(inputs, LetterCursor.START, progress.watermark());
    }
}
