package dev.jetlane.pipelines;

import dev.jetlane.state.Broker;
import java.util.Optional;
import org.apache.kafka.common.errors.AuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that a pipeline is about to rebuild from topics which have lost records since its first start. What it finds is
 * kept beside the positions, so it lasts as long as the deployment. Each call blocks.
 */
final class RebuildCheck {
    private static final Logger LOG = LoggerFactory.getLogger(RebuildCheck.class);

    /** The note of how many offsets a topic had lost at the first start. The topic's name follows. */
    private static final String ORIGIN = "origin:";

    private static final String LOSS = "loss";

    private final Broker broker;
    private final PipelineId pipeline;
    private final StoredPositions stored;

    RebuildCheck(Broker broker, PipelineId pipeline, StoredPositions stored) {
        this.broker = broker;
        this.pipeline = pipeline;
        this.stored = stored;
    }

    Optional<String> problem() {
        return stored.note(LOSS);
    }

    /** Call it before each job that starts with no snapshot. */
    void run(PipelineShape shape) {
        var notes = new LazyProducer(broker, () -> {});
        try {
            shape.reads().forEach(topic -> check(topic, shape.stateful(), notes));
            notes.flush();
        } finally {
            notes.close();
        }
    }

    private void check(String topic, boolean stateful, LazyProducer notes) {
        try {
            Optional<Long> origin = stored.note(ORIGIN + topic).map(Long::valueOf);
            if (origin.isEmpty()) {
                notes.send(stored.toNote(ORIGIN + topic, Long.toString(removedFrom(topic))));
            }
            origin.flatMap(removed -> loss(topic, removed, stateful)).ifPresent(how -> {
                String problem =
                        ("Its results may be wrong: it was rebuilt from the topic '%s', which %s. To accept that, deploy"
                                        + " it as a new version. A view keeps state that outlives its events")
                                .formatted(topic, how);
                LOG.warn("'{}': {}", pipeline.jobName(), problem);
                notes.send(stored.toNote(LOSS, problem));
            });
        } catch (AuthorizationException hidden) {
            // A source with client properties of its own may read what this installation may not.
            LOG.debug("The history of '{}' is unknown", topic, hidden);
        }
    }

    /** A map that is filled with no state holds the latest of each key, and so does a compacted topic. */
    private Optional<String> loss(String topic, long origin, boolean stateful) {
        if (stored.outlived(topic)) {
            return Optional.of("had been deleted");
        }
        long removed = removedFrom(topic) - origin;
        if (removed > 0) {
            return Optional.of("had lost %d records since the pipeline's first start".formatted(removed));
        }
        return broker.topics()
                .describe(topic)
                .filter(found -> stateful && broker.topics().isCompacted(topic))
                .map(found -> "is compacted, and so keeps only the latest record of each key");
    }

    private long removedFrom(String topic) {
        return broker.topics().describe(topic).stream()
                .flatMap(found -> broker.topics().starts(found.topicPartitions()).values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }
}
