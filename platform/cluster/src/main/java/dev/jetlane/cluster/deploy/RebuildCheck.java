package dev.jetlane.cluster.deploy;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.ViewStatus;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigResource;

/** Refuses a new version of a view that would silently miss what the active version knows. */
record RebuildCheck(Broker broker, ViewCatalog views) {
    void check(ControlState state, ViewUnit candidate, boolean carryOver) {
        ViewUnit active = ActiveVersion.unit(state, candidate.name()).orElse(null);
        if (active == null) {
            return;
        }
        boolean sameTopic = active.topics().equals(candidate.topics());
        if (carryOver && !sameTopic) {
            throw Refused.conflict(
                    "Rows cannot be carried over to the %s, which reads '%s' and not '%s'",
                    candidate, String.join(", ", candidate.topics()), String.join(", ", active.topics()));
        }
        for (String topic : carryOver ? List.<String>of() : candidate.topics()) {
            loss(active, candidate, topic).ifPresent(loss -> {
                throw Refused.conflict(
                        "The %s cannot be rebuilt, because the topic '%s' no longer holds its history: %s."
                                + " Deploy with --carry-over to start from the rows of %s",
                        candidate, topic, loss, active.version());
            });
        }
    }

    private Optional<String> loss(ViewUnit active, ViewUnit candidate, String name) {
        if (!active.topics().contains(name)) {
            return Optional.empty();
        }
        ViewStatus known = views.engine().status(active.viewId(), null);
        if (known.restored() && known.events() == 0) {
            return Optional.empty();
        }
        TopicInfo topic = broker.topics().describe(name).orElse(null);
        if (topic == null || known.outlivedTopic()) {
            return Optional.of("it was deleted");
        }
        long removed = broker.topics().starts(topic.topicPartitions()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        if (removed > 0) {
            return Optional.of("its first %d records have been removed".formatted(removed));
        }
        return !candidate.input().latestOnly() && isCompacted(topic.name())
                ? Optional.of("it is compacted, so it keeps only the latest record of each key")
                : Optional.empty();
    }

    private boolean isCompacted(String topic) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return broker
                .topics()
                .await(broker.admin().describeConfigs(List.of(resource)).all())
                .values()
                .stream()
                .map(config -> config.get("cleanup.policy"))
                .anyMatch(policy -> policy != null && policy.value().contains("compact"));
    }
}
