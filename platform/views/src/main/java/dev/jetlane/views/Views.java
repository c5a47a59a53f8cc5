package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.Config;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MergePolicyConfig;
import com.hazelcast.config.MetadataPolicy;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.spi.merge.DiscardMergePolicy;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.engine.plan.CarryOverCheck;
import dev.jetlane.engine.plan.Operation;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.exchange.ReportWaiters;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.exchange.ViewReport;
import dev.jetlane.views.exchange.WriterReport;
import dev.jetlane.views.job.ViewJob;
import dev.jetlane.views.layout.PublishedResults;
import dev.jetlane.views.layout.SpecSource;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.letters.StateFailures;
import dev.jetlane.views.letters.ViewLetters;
import dev.jetlane.views.log.ViewLog;
import dev.jetlane.views.rows.Rows;
import dev.jetlane.views.rows.RunFence;
import dev.jetlane.views.status.StatusReader;
import dev.jetlane.views.status.ViewStatus;
import dev.jetlane.views.upgrade.Format1Migration;
import dev.jetlane.views.upgrade.StateCopy;
import dev.jetlane.views.upgrade.ViewPause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** Prepares, inspects and removes views and windows, from a member or a client. Thread-safe; most calls block. */
public final class Views {
    /** How long a wait for a position asks the broker whether its topic is still the one that the view has read. */
    private static final Duration ID_PATIENCE = Duration.ofMillis(500);

    private final HazelcastInstance hazelcast;
    private final Broker broker;
    private final Map<ViewId, Followed> followed = new ConcurrentHashMap<>();

    private record Followed(StatusReader status, ReportWaiters waiters) {}

    public Views(HazelcastInstance hazelcast, Broker broker) {
        this.hazelcast = hazelcast;
        this.broker = broker;
    }

    /** Views' maps have their users' names, so their settings are the member's default ones. */
    public static void configure(Config member) {
        // After a split the jobs restart and restore from the broker, so the other side's rows are not needed.
        member.addMapConfig(new MapConfig("default")
                .setBackupCount(1)
                .setMetadataPolicy(MetadataPolicy.OFF)
                .setMergePolicyConfig(new MergePolicyConfig().setPolicy(DiscardMergePolicy.class.getName())));
        RunFence.attachTo(member);
        ViewJob.configure(member);
    }

    /** Throws {@link IllegalArgumentException}, naming the cause, for a declaration that must not be deployed. */
    public static void check(FoldSpec<?> spec) {
        Plan<?> plan = Plan.of(spec, new Binding());
        Stream.concat(plan.topics().stream(), plan.outputs().stream())
                .filter(Namespace::isInternal)
                .forEach(topic -> {
                    throw new IllegalArgumentException(
                            "'%s' uses the topic '%s'; names that start with '_' are internal"
                                    .formatted(spec.name(), topic));
                });
        plan.check();
    }

    /**
     * Makes the log that the job needs, from an older stored format where there is one. Call it again whenever a source
     * topic or the members change.
     *
     * @param published what an earlier deployment of this window has published
     * @return empty where there is nothing to run, since no source topic has ever existed; the view then has no rows
     */
    public Optional<ViewLayout> prepare(ViewId id, FoldSpec<?> spec, @Nullable PublishedResults published) {
        Plan<?> plan = Plan.of(spec, new Binding());
        String oldState = Format1Migration.oldTopics(broker, id).get(0);
        var names = new ArrayList<>(List.of(oldState, id.logTopic(broker.namespace())));
        names.addAll(plan.topics());
        names.addAll(plan.outputs());
        Map<String, TopicInfo> found = broker.topics().describe(names);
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
        } else if (partitions == 0 && !found.containsKey(id.logTopic(broker.namespace()))) {
            Set<UUID> members = ViewReport.ids(hazelcast.getCluster().getMembers());
            new ViewExchange(hazelcast, id).report(WriterReport.of(Checkpoint.first(1, ""), 1, members, 0, 0));
            return Optional.empty();
        }
        Optional<PublishedResults> same = Optional.ofNullable(published)
                .filter(results -> found.containsKey(results.resultTopic())
                        && results.areThoseOf(plan, found.get(results.resultTopic())));
        int wanted = same.map(results -> results.reached().shards().size())
                .orElse(ViewLayout.shardsFor(Math.max(1, partitions)));
        int shards = ViewLog.shardsIn(new ViewLog(broker, id).ensure(wanted));
        return Optional.of(new ViewLayout(id, sources, shards, shards == wanted ? same.orElse(null) : null));
    }

    /** See {@link ViewJob#dag}. */
    public DAG job(ViewLayout layout, SpecSource code) {
        return ViewJob.dag(layout, code, hazelcast.getCluster().getMembers().size());
    }

    public Rows rows(ViewId id) {
        return new Rows(hazelcast, id);
    }

    /** Whether every row is in the map. It does not ask the broker. */
    public boolean isRestored(ViewId id) {
        return new ViewExchange(hazelcast, id)
                .report()
                .isWhole(hazelcast.getCluster().getMembers());
    }

    /** With no topics the broker is not asked, and the lag is unknown. */
    public ViewStatus status(ViewId id, List<String> topics) {
        return follow(id).status().read(topics);
    }

    public ViewLetters letters(ViewId id) {
        return follow(id).status().letters();
    }

    private Followed follow(ViewId id) {
        return followed.computeIfAbsent(
                id,
                view -> new Followed(
                        new StatusReader(hazelcast, broker, view),
                        new ReportWaiters(new ViewExchange(hazelcast, view))));
    }

    /** Lets go of what is remembered about all other versions. */
    public void retain(Set<ViewId> deployed) {
        followed.keySet().retainAll(deployed);
    }

    /**
     * Completes once the rows reflect a source topic's records up to these offsets, by partition, or fails with a {@link
     * TimeoutException}. It never blocks.
     */
    public CompletableFuture<Void> reflects(ViewId id, String topic, Map<Integer, Long> lastOffsets, Duration timeout) {
        // For a moment after a topic is made again, a view still shows its positions in the old one.
        CompletableFuture<String> topicId = broker.admin()
                .describeTopics(List.of(topic), new DescribeTopicsOptions().timeoutMs((int) ID_PATIENCE.toMillis()))
                .allTopicNames()
                .toCompletionStage()
                .handle((described, failure) -> failure == null
                        ? TopicInfo.of(requireNonNull(described.get(topic))).id()
                        : "")
                .toCompletableFuture();
        Predicate<TopicPosition> past = position -> topicId.isDone()
                && (topicId.join().isEmpty() || topicId.join().equals(position.id()))
                && lastOffsets.entrySet().stream().allMatch(last -> position.next(last.getKey()) > last.getValue());
        return follow(id)
                .waiters()
                .await(
                        reached -> lastOffsets.isEmpty()
                                || reached.least().in(topic).filter(past).isPresent(),
                        timeout);
    }

    /** Waits until one version has applied all that another has by now, of the topics that both read. */
    public boolean passes(ViewId id, ViewId other, Duration timeout) {
        List<TopicPosition> marks = new ViewExchange(hazelcast, other)
                .report()
                .checkpoint()
                .map(at -> at.furthest().inputs())
                .orElse(List.of());
        Predicate<Checkpoint> past = reached -> marks.stream()
                .allMatch(mark -> reached.least()
                        .in(mark.topic())
                        .map(own -> own.covers(mark))
                        .orElse(true));
        return follow(id)
                .waiters()
                .await(past, timeout)
                .handle((done, failure) -> failure == null)
                .join();
    }

    /** Close the result, whether or not the version stops. */
    public ViewPause pause(ViewId id) {
        return new ViewPause(new ViewExchange(hazelcast, id));
    }

    /** How far a window has published, once its job has ended. */
    public Optional<PublishedResults> published(ViewId id, FoldSpec<?> spec, @Nullable PublishedResults earlier) {
        Plan<?> plan = Plan.of(spec, new Binding());
        var log = new ViewLog(broker, id);
        if (!(plan.operation() instanceof Operation.Slices<?> slices)
                || log.describe().isEmpty()) {
            return Optional.ofNullable(earlier);
        }
        ViewLayout layout = prepare(id, spec, earlier).orElseThrow();
        log.fence(0, layout.shards());
        return broker.topics()
                .describe(plan.outputs().get(0))
                .flatMap(results -> log.checkpoint()
                        .map(reached -> PublishedResults.of(results, slices.slicing(), reached, layout))
                        .or(() -> Optional.ofNullable(earlier)));
    }

    /** Removes a version's rows, topics and group, once its job has ended. Its dead letters stay until they expire. */
    public void drop(ViewId id) {
        new ViewExchange(hazelcast, id).clear();
        new StateFailures(hazelcast, id).destroy();
        hazelcast.getMap(id.mapName()).destroy();
        followed.remove(id);
        broker.topics()
                .delete(Stream.concat(
                                Format1Migration.oldTopics(broker, id).stream(),
                                Stream.of(id.logTopic(broker.namespace())))
                        .toList());
        try {
            broker.topics()
                    .await(broker.admin()
                            .deleteConsumerGroups(List.of(id.group(broker.namespace())))
                            .all());
        } catch (GroupIdNotFoundException neverMirrored) {
            // Nothing to delete.
        }
    }

    /**
     * Gives a new version the states, positions and open dead letters of an old one, and makes its rows from those states.
     * Neither's job may run meanwhile, and the new one must not have been prepared.
     *
     * @throws IllegalArgumentException where the new version cannot go on from the old one's rows
     */
    public void carryOver(ViewId from, FoldSpec<?> old, ViewId to, FoldSpec<?> spec) {
        // A copy that stored format 1 had begun is made anew.
        broker.topics().delete(Format1Migration.oldTopics(broker, to));
        prepare(from, old, null)
                .ifPresent(layout -> new StateCopy(
                                broker, layout, Plan.of(old, new Binding()), to, Plan.of(spec, new Binding()))
                        .run(CarryOverCheck.probes(old, spec)));
    }
}
