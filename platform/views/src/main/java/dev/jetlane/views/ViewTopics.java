package dev.jetlane.views;

import dev.jetlane.api.Topic;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.state.Broker;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Topics;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Makes, copies and removes the topics that a view or window keeps. */
final class ViewTopics {
    private ViewTopics() {}

    /** The state topic's partition count is the lasting record of how many shards there are. */
    static int ensureOwn(Broker broker, ViewId id, int shardsIfNew) {
        int shards = broker.topics()
                .ensure(id.stateTopic(broker.namespace()), shardsIfNew, Topics.COMPACTED)
                .partitions();
        broker.topics().ensure(id.forwardTopic(broker.namespace()), shards, Topics.KEPT);
        return shards;
    }

    static void ensureOutputs(Broker broker, FoldSpec<?> spec) {
        DeadLetter.ensureTopic(broker, broker.namespace().deadLetterTopic(spec.name()));
        if (spec instanceof WindowSpec<?, ?, ?> window) {
            broker.topics().ensure(window.resultTopic(), Topic.DEFAULT_PARTITIONS, Map.of());
        }
    }

    static void delete(Broker broker, ViewId id) {
        Namespace namespace = broker.namespace();
        broker.topics().delete(List.of(id.stateTopic(namespace), id.forwardTopic(namespace)));
        try {
            broker.topics()
                    .await(broker.admin()
                            .deleteConsumerGroups(List.of(id.group(namespace)))
                            .all());
        } catch (GroupIdNotFoundException neverMirrored) {
            // Nothing to delete.
        }
    }
}
