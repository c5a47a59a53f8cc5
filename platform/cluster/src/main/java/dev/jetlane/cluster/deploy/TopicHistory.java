package dev.jetlane.cluster.deploy;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.status.ViewStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.errors.AuthorizationException;

/** Guards the events that a view has counted and that its topics no longer hold. */
record TopicHistory(Broker broker, ViewCatalog views) {

    /** Refuses a new version of a view that would silently miss what the active version knows. */
    void checkRebuild(ControlState state, ViewUnit candidate, boolean carryOver) {
        ViewUnit active = ActiveVersion.unit(state, candidate.name()).orElse(null);
        if (active == null) {
            return;
        }
        if (carryOver && !active.topics().equals(candidate.topics())) {
            throw Refused.conflict(
                    "Rows cannot be carried over to the %s, which reads '%s' and not '%s'",
                    candidate, String.join(", ", candidate.topics()), String.join(", ", active.topics()));
        }
        List<String> shared =
                candidate.topics().stream().filter(active.topics()::contains).toList();
        if (!carryOver && !shared.isEmpty()) {
            loss(statusOf(active), shared, 0, candidate).ifPresent(loss -> {
                throw Refused.conflict(
                        "The %s cannot be rebuilt, because %s. Deploy with --carry-over to start from the rows of %s",
                        candidate, loss, active.version());
            });
        }
    }

    /** Refuses to remove the last version of a view that holds events which are nowhere else. */
    void checkRemoval(ControlState state, ViewUnit view) {
        ViewStatus known = statusOf(view);
        String loss = loss(known, view.topics(), known.missed(), view).orElse(null);
        if (loss != null
                && Unit.versionsOf(state, ViewUnit.class, view.name()).stream()
                        .noneMatch(other -> !other.equals(view)
                                && other.topics().containsAll(view.topics())
                                && holdsAllOf(statusOf(other), known))) {
            throw Refused.conflict(
                    "The %s could not be built again, because %s. No other version holds those events; --force deletes its rows all the same",
                    view, loss);
        }
    }

    /** A sentence for a fold that starts from topics which have lost records. */
    Optional<String> lateStart(FoldUnit fold) {
        try {
            return removal(broker.topics().describe(fold.topics()).values(), 0, fold)
                    .map("It starts without earlier events, because %s"::formatted);
        } catch (AuthorizationException settingsAreHidden) {
            return Optional.empty();
        }
    }

    private static boolean holdsAllOf(ViewStatus other, ViewStatus leaving) {
        return other.restored()
                && other.events() > 0
                && other.missed() <= leaving.missed()
                && (other.outlivedTopic() || !leaving.outlivedTopic());
    }

    /** Why reading the topics again would not give the reader what is known. Of removed records, some were never read. */
    private Optional<String> loss(ViewStatus known, List<String> names, long neverRead, ViewUnit reader) {
        if (known.restored() && known.events() == 0) {
            return Optional.empty();
        }
        Map<String, TopicInfo> topics = broker.topics().describe(names);
        return names.stream()
                .filter(name -> !topics.containsKey(name) || known.outlivedTopic())
                .findFirst()
                .map(name -> lost(name, "it was deleted"))
                .or(() -> removal(topics.values(), neverRead, reader));
    }

    private Optional<String> removal(Collection<TopicInfo> topics, long neverRead, FoldUnit reader) {
        long removed = 0;
        for (TopicInfo topic : topics) {
            long own = broker.topics().starts(topic.topicPartitions()).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            removed += own;
            if (removed > neverRead) {
                return Optional.of(lost(topic.name(), "its first %d records have been removed".formatted(own)));
            }
        }
        boolean latestOnly = reader instanceof ViewUnit view && view.input().latestOnly();
        return topics.stream()
                .map(TopicInfo::name)
                .filter(name -> !latestOnly && broker.topics().isCompacted(name))
                .findFirst()
                .map(name -> lost(name, "it is compacted, so it keeps only the latest record of each key"));
    }

    private ViewStatus statusOf(ViewUnit view) {
        return views.engine().status(view.viewId(), List.of());
    }

    private static String lost(String topic, String how) {
        return "the topic '%s' no longer holds its history: %s".formatted(topic, how);
    }
}
