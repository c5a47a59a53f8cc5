package dev.jetlane.views.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.spec.WindowShape;
import dev.jetlane.engine.plan.Operation;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.TopicInfo;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far a window had come when it was undeployed, so that the next deployment need not publish its results again.
 *
 * @param resultTopicId the broker's id of the topic that has the results
 * @param size with the step, in milliseconds; both are 0 for calendar days
 * @param zone that of calendar days, or null
 * @param checkpoint its last one, as JSON
 */
public record PublishedResults(
        String resultTopic,
        String resultTopicId,
        long size,
        long step,
        @Nullable String zone,
        String checkpoint) implements Serializable {
    public static PublishedResults of(WindowShape shape, TopicInfo results, String checkpoint) {
        long size = 0;
        long step = 0;
        if (shape instanceof WindowShape.Sliding sliding) {
            size = sliding.size().toMillis();
            step = sliding.step().toMillis();
        }
        String zone = shape instanceof WindowShape.Daily daily ? daily.zone().getId() : null;
        return new PublishedResults(results.name(), results.id(), size, step, zone, checkpoint);
    }

    public Checkpoint reached() {
        return Checkpoint.read(checkpoint.getBytes(UTF_8));
    }

    /** Whether the window would publish the same slices of the same topics to the same topic. */
    public boolean areThoseOf(Plan<?> plan, TopicInfo results) {
        return plan.operation() instanceof Operation.Slices<?> slices
                && equals(of(slices.shape(), results, checkpoint))
                && reached().furthest().inputs().stream()
                        .map(TopicPosition::topic)
                        .toList()
                        .equals(plan.topics());
    }
}
