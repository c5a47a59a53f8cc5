package dev.jetlane.views.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.spec.WindowShape;
import dev.jetlane.engine.plan.Operation;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.TopicInfo;
import java.io.Serializable;

/**
 * How far a window had come when it was undeployed, so that the next deployment need not publish its results again.
 *
 * @param resultTopicId the broker's id of the topic that has the results
 * @param shape see {@link WindowShape#id}
 * @param checkpoint its last one, as JSON
 */
public record PublishedResults(String resultTopic, String resultTopicId, String shape, String checkpoint)
        implements Serializable {
    public Checkpoint reached() {
        return Checkpoint.read(checkpoint.getBytes(UTF_8));
    }

    /** Whether the window would publish the same slices of the same topics to the same topic. */
    public boolean areThoseOf(Plan<?> plan, TopicInfo results) {
        return plan.operation() instanceof Operation.Slices<?> slices
                && slices.shape().id().equals(shape)
                && results.name().equals(resultTopic)
                && results.id().equals(resultTopicId)
                && reached().furthest().inputs().stream()
                        .map(TopicPosition::topic)
                        .toList()
                        .equals(plan.topics());
    }
}
