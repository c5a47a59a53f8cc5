package dev.jetlane.views;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.engine.plan.CarryOverCheck;
import dev.jetlane.engine.plan.Operation;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.exchange.ViewReport;
import dev.jetlane.views.exchange.WriterReport;
import dev.jetlane.views.layout.PublishedResults;
import dev.jetlane.views.layout.PublishingRole;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.layout.ViewTopics;
import dev.jetlane.views.letters.StateFailures;
import dev.jetlane.views.log.OutputTopics;
import dev.jetlane.views.log.ViewLog;
import dev.jetlane.views.upgrade.Format1Migration;
import dev.jetlane.views.upgrade.StateCopy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** Makes, copies and removes what versions keep in the broker and the cluster. Thread-safe; each call blocks. */
public final class ViewStorage {
    private final HazelcastInstance hazelcast;
    private final Broker broker;

    ViewStorage(HazelcastInstance hazelcast, Broker broker) {
        this.hazelcast = hazelcast;
        this.broker = broker;
    }

    /**
     * Makes the topics that a view's job needs, from an older stored format where there is one. Call it again whenever a
     * source topic, the role or the members change.
     *
     * @return empty where there is nothing to run, since no source topic has ever existed; the view then has no rows
     */
    public Optional<ViewLayout> prepare(ViewId id, FoldSpec spec, PublishingRole role) {
        return prepare(id, planOf(id, spec), role, 0);
    }

    /** The same for a window, with what an earlier deployment of it has published. */
    public Optional<ViewLayout> prepare(ViewId id, FoldSpec spec, @Nullable PublishedResults published) {
        Plan<?> plan = planOf(id, spec);
        return Optional.ofNullable(published)
                .filter(results -> broker.topics()
                        .describe(results.resultTopic())
                        .filter(topic -> results.areThoseOf(plan, topic))
                        .isPresent())
                .map(results -> prepare(
                        id,
                        plan,
                        new PublishingRole(false, results.checkpoint(), null, "", false),
                        results.reached().shards().size()))
                .orElseGet(() -> prepare(id, plan, PublishingRole.NONE, 0));
    }

    private Plan<?> planOf(ViewId id, FoldSpec spec) {
        return new ViewTopics(broker.namespace(), id).plan(spec, broker.records());
    }

    private Optional<ViewLayout> prepare(ViewId id, Plan<?> plan, PublishingRole role, int shardsBefore) {
        String loop = new ViewTopics(broker.namespace(), id).loop();
        var outputs = new OutputTopics(broker.topics());
        plan.inputs().stream()
                .filter(input -> input.decided() || Namespace.isInternal(input.topic()))
                .forEach(input -> outputs.ensure(
                        input.topic(), !input.decided() && !input.topic().equals(loop)));
        String oldState = Format1Migration.oldTopics(broker, id).get(0);
        String log = id.logTopic(broker.namespace());
        Map<String, TopicInfo> found = broker.topics()
                .describe(Stream.concat(Stream.of(oldState, log), plan.topics().stream())
                        .toList());
        List<TopicInfo> sources = plan.topics().stream()
                .map(topic -> found.getOrDefault(topic, new TopicInfo(topic, "", 0)))
                .toList();
        int partitions = sources.stream()
                .mapToInt(TopicInfo::partitions)
                .filter(count -> count > 0)
                .findFirst()
                .orElse(0);
        if (found.containsKey(oldState)) {
            Format1Migration.run(broker, id, plan, found.get(oldState), sources.get(0));
        } else if (partitions == 0 && !found.containsKey(log)) {
            Set<UUID> members = ViewReport.ids(hazelcast.getCluster().getMembers());
            new ViewExchange(hazelcast, id).report(WriterReport.of(Checkpoint.first(1, ""), 1, members, 0));
            return Optional.empty();
        }
        int shards = ViewLog.shardsIn(new ViewLog(broker, id)
                .ensure(shardsBefore > 0 ? shardsBefore : ViewLayout.shardsFor(Math.max(1, partitions))));
        return Optional.of(new ViewLayout(
                id, sources, shards, shardsBefore > 0 && shards != shardsBefore ? PublishingRole.NONE : role));
    }

    /** How far a window has published, once its job has ended. */
    public Optional<PublishedResults> published(ViewId id, FoldSpec spec, @Nullable PublishedResults earlier) {
        Plan<?> plan = planOf(id, spec);
        if (!(plan.operation() instanceof Operation.Slices<?> slices)) {
            return Optional.empty();
        }
        return publishedUpTo(id, () -> prepare(id, spec, earlier))
                .flatMap(reached -> broker.topics()
                        .describe(plan.outputs().get(0))
                        .map(results -> new PublishedResults(
                                results.name(), results.id(), slices.shape().id(), reached)));
    }

    /** How far a view has emitted, as a checkpoint in JSON, once its job has ended. Nothing more of that job is committed. */
    public Optional<String> emittedUpTo(ViewId id, FoldSpec spec, @Nullable String before) {
        return publishedUpTo(id, () -> prepare(id, spec, new PublishingRole(false, before, null, "", false)))
                .or(() -> Optional.ofNullable(before));
    }

    private Optional<String> publishedUpTo(ViewId id, Supplier<Optional<ViewLayout>> prepare) {
        var log = new ViewLog(broker, id);
        return log.describe().flatMap(present -> prepare.get()).flatMap(layout -> {
            log.fence(0, layout.shards());
            return log.checkpoint().map(layout::publishedUpTo);
        });
    }

    /**
     * Gives a new version the states, positions and open dead letters of an old one, and makes its rows from those states.
     * Neither's job may run meanwhile, and the new one must not have been prepared.
     *
     * @throws IllegalArgumentException where the new version cannot go on from the old one's rows
     */
    public void carryOver(ViewId from, FoldSpec old, ViewId to, FoldSpec spec) {
        // A copy that stored format 1 had begun is made anew.
        broker.topics().delete(Format1Migration.oldTopics(broker, to));
        prepare(from, old, PublishingRole.NONE)
                .ifPresent(layout -> new StateCopy(broker, layout, planOf(from, old), to, planOf(to, spec))
                        .run(CarryOverCheck.probes(old, spec)));
    }

    /**
     * Removes a version's rows, topics and group, once its job has ended. Its dead letters stay until they expire.
     *
     * @param last whether the view has no other version
     */
    public void drop(ViewId id, boolean last) {
        new ViewExchange(hazelcast, id).clear();
        new StateFailures(hazelcast, id).destroy();
        hazelcast.getMap(id.mapName()).destroy();
        var own = new ViewTopics(broker.namespace(), id);
        var topics = new ArrayList<>(Format1Migration.oldTopics(broker, id));
        topics.addAll(List.of(id.logTopic(broker.namespace()), own.loop()));
        if (last) {
            topics.add(own.changesOf(id.name()));
        }
        broker.topics().delete(topics);
        try {
            broker.topics()
                    .await(broker.admin()
                            .deleteConsumerGroups(List.of(id.group(broker.namespace())))
                            .all());
        } catch (GroupIdNotFoundException neverMirrored) {
            // Nothing to delete.
        }
    }
}
