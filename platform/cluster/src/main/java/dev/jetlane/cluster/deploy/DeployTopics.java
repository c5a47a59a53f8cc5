package dev.jetlane.cluster.deploy;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.subscriptions.StoredSubscriptions;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.TopicClaims;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The topics of one deploy: those that its jar declares, and those that its jobs will make. */
final class DeployTopics {
    private static final Logger LOG = LoggerFactory.getLogger(DeployTopics.class);

    private final Broker broker;
    private final List<Inspection.WantedTopic> declared;
    private final TopicClaims claims;
    private final Set<String> absentBefore = new HashSet<>();

    DeployTopics(Broker broker, List<Inspection.WantedTopic> declared, List<Unit> additions) {
        this.broker = broker;
        this.declared = declared;
        this.claims = new TopicClaims(broker.namespace());
        declared.forEach(topic -> claims.add(topic.name(), "which the jar declares"));
        additions.forEach(claims::add);
    }

    /** Refuses a topic that the broker would refuse, now or once the others in this state are made. */
    void check(ControlState state) {
        claims.checkBeside(StoredSubscriptions.claimedTopics(broker, state));
    }

    /** Creates the declared topics, and notes which of all were not there. */
    void create() {
        var absent = new HashSet<>(claims.topics());
        absent.removeIf(Namespace::isInternal);
        absent.removeAll(broker.topics().describe(absent).keySet());
        absentBefore.addAll(absent);
        for (Inspection.WantedTopic topic : declared) {
            broker.topics().ensureUserTopic(topic.name(), topic.partitions(), topic.compact());
        }
    }

    /** After a failure, deletes the topics that the deploy made, unless one has been written to or is in use by now. */
    void removeUnused(Control control) {
        try {
            var unused = new HashSet<>(absentBefore);
            unused.removeAll(usedIn(control.refresh()));
            broker.topics()
                    .delete(broker.topics().describe(unused).values().stream()
                            .filter(this::isEmpty)
                            .map(TopicInfo::name)
                            .toList());
        } catch (BrokerUnavailable | KafkaException | Refused e) {
            LOG.warn("Could not remove the topics {} of a deploy that failed: {}", absentBefore, e.getMessage());
        }
    }

    private Set<String> usedIn(ControlState state) {
        var used = new TopicClaims(broker.namespace());
        for (FoldUnit fold : Unit.all(state, FoldUnit.class)) {
            used.add(fold);
            fold.topics().forEach(topic -> used.add(topic, "which is read"));
        }
        state.all(StoredSubscriptions.ALL)
                .values()
                .forEach(subscription -> used.add(subscription.topic(), "which is read"));
        return used.topics();
    }

    private boolean isEmpty(TopicInfo topic) {
        return broker
                .topics()
                .offsets(topic.topicPartitions(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .values()
                .stream()
                .allMatch(end -> end == 0);
    }
}
