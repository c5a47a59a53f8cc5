package dev.jetlane.views;

import com.hazelcast.config.Config;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MergePolicyConfig;
import com.hazelcast.config.MetadataPolicy;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.spi.merge.DiscardMergePolicy;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.sql.Mappings;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.fold.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Prepares, inspects and removes views and windows, from a member or a client. Thread-safe; most calls block. */
public final class Views {
    private final HazelcastInstance hazelcast;
    private final Broker broker;
    private final Mappings mappings;
    private final Map<ViewId, Reflections> reflections = new ConcurrentHashMap<>();

    public Views(HazelcastInstance hazelcast, Broker broker) {
        this.hazelcast = hazelcast;
        this.broker = broker;
        this.mappings = new Mappings(hazelcast.getSql());
    }

    /** Views' maps have their users' names, so their settings are the member's default ones. */
    public static void configure(Config member) {
        // After a split the jobs restart and restore from the broker, so the other side's rows are not needed.
        member.addMapConfig(new MapConfig("default")
                .setBackupCount(1)
                .setMetadataPolicy(MetadataPolicy.OFF)
                .setMergePolicyConfig(new MergePolicyConfig().setPolicy(DiscardMergePolicy.class.getName())));
    }

    /** Throws {@link IllegalArgumentException}, naming the cause, for a declaration that cannot work. */
    public static void check(FoldSpec<?> spec) {
        requireOpen(spec, spec.events().topic());
        if (spec instanceof WindowSpec<?, ?, ?> window) {
            requireOpen(spec, window.resultTopic());
        }
        Table.of(spec, new Binding());
    }

    private static void requireOpen(FoldSpec<?> spec, String topic) {
        if (Namespace.isInternal(topic)) {
            throw new IllegalArgumentException(
                    "'%s' uses the topic '%s'; names that start with '_' are internal".formatted(spec.name(), topic));
        }
    }

    /**
     * Makes the topics that the job needs. Call it again whenever the source topic or the members change.
     *
     * @return empty where there is nothing to run, since the source topic has never existed; the view then has no rows
     */
    public Optional<ViewLayout> prepare(ViewId id, FoldSpec<?> spec) {
        String topic = spec.events().topic();
        String state = id.stateTopic(broker.namespace());
        Map<String, TopicInfo> found = broker.topics().describe(List.of(topic, state));
        TopicInfo source = found.getOrDefault(topic, new TopicInfo(topic, "", 0));
        if (source.partitions() == 0 && !found.containsKey(state)) {
            Checkpoint empty = Checkpoint.first(id, 1);
            empty.members = Trust.ids(hazelcast.getCluster().getMembers());
            new Board(hazelcast, id).published(0, empty);
            return Optional.empty();
        }
        return Optional.of(new ViewLayout(id, source, ViewTopics.ensureOwn(broker, id, source.partitions())));
    }

    /**
     * The job. It restores itself from the broker, so it needs no snapshots. Submit it with auto-scaling off, and submit
     * a fresh one after any failure or change of members.
     */
    public static Pipeline pipeline(ViewLayout layout, SpecSource source) {
        int readers = Math.min(layout.shards(), Runtime.getRuntime().availableProcessors());
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(Sources.<Commit>streamFromProcessor(
                        "read and fold " + layout.source().name(),
                        ProcessorMetaSupplier.of(readers, () -> new ShardReader(layout, source))))
                .withoutTimestamps()
                .setLocalParallelism(readers)
                .writeTo(Sinks.fromProcessor(
                        "checkpoint and write " + layout.id().mapName(),
                        ProcessorMetaSupplier.of(1, () -> new Committer(layout))))
                .setLocalParallelism(1);
        return pipeline;
    }

    public Rows rows(ViewId id) {
        return new Rows(hazelcast, id);
    }

    /** Whether every row is in the map. It does not ask the broker. */
    public boolean isRestored(ViewId id) {
        return Trust.isWhole(
                new Board(hazelcast, id).published(), hazelcast.getCluster().getMembers());
    }

    /** With a null topic the broker is not asked, and the lag is unknown. */
    public ViewStatus status(ViewId id, @Nullable String topic) {
        List<Checkpoint> shards = new Board(hazelcast, id).published();
        ToLongFunction<ToLongFunction<Checkpoint>> sum =
                figure -> shards.stream().mapToLong(figure).sum();
        return new ViewStatus(
                Trust.isWhole(shards, hazelcast.getCluster().getMembers()),
                sum.applyAsLong(shard -> shard.rows),
                sum.applyAsLong(shard -> shard.bytes),
                topic == null ? -1 : lag(shards, topic),
                sum.applyAsLong(shard -> shard.deadLetters - shard.replayed),
                sum.applyAsLong(shard -> shard.missed),
                sum.applyAsLong(shard -> shard.events),
                shards.stream().anyMatch(shard -> shard.outlivedTopic));
    }

    private long lag(List<Checkpoint> shards, String topic) {
        try {
            Optional<TopicInfo> source = broker.topics().describe(topic);
            if (source.isEmpty()) {
                return 0;
            }
            var positions = new HashMap<Integer, Long>();
            shards.stream()
                    .filter(shard -> shard.topicId.equals(source.get().id()))
                    .forEach(shard -> positions.putAll(shard.positions));
            long unread = broker.topics().ends(source.get().topicPartitions()).entrySet().stream()
                    .mapToLong(end -> Math.max(
                            0,
                            end.getValue() - positions.getOrDefault(end.getKey().partition(), 0L)))
                    .sum();
            return unread + Checkpoint.forwardsUnderWay(shards, shards);
        } catch (BrokerUnavailable | KafkaException e) {
            return -1;
        }
    }

    /**
     * Completes once the rows reflect the source topic's records up to these offsets, by partition, or fails with a
     * {@link TimeoutException}. It never blocks.
     */
    public CompletableFuture<Void> reflects(ViewId id, Map<Integer, Long> lastOffsets, Duration timeout) {
        return reflections
                .computeIfAbsent(id, view -> new Reflections(new Board(hazelcast, view), view))
                .await(lastOffsets, timeout);
    }

    /** Points SQL at this version. Where rows are not records, columns come from a sample, so call it now and then. */
    public void expose(ViewId id, ViewSpec<?, ?> spec) {
        Rows rows = rows(id);
        mappings.expose(
                id.name(),
                id.mapName(),
                spec.view().rowType(),
                () -> rows.isWhole()
                        ? rows.page(null, Mappings.SAMPLE_ROWS, null).rows().stream()
                                .map(row -> row.getValue().json())
                                .toList()
                        : List.of());
    }

    public void hide(String name) {
        mappings.hide(name);
    }

    /** Removes a version's rows, topics and group, once its job has ended. Its dead letters stay until they expire. */
    public void drop(ViewId id) {
        new Board(hazelcast, id).clear();
        hazelcast.getMap(id.mapName()).destroy();
        reflections.remove(id);
        mappings.forget(id.mapName());
        ViewTopics.delete(broker, id);
    }

    /**
     * Gives a new version the states and positions of an old one, and makes its rows from those states. Neither's job
     * may run meanwhile, and the new one must not have been prepared.
     *
     * @throws IllegalArgumentException where the new version cannot read the old states
     */
    public void carryOver(ViewId from, ViewId to, ViewSpec<?, ?> spec) {
        new CarryOver(broker, from, to, spec).run();
    }

    /** The oldest dead letters that have not been replayed. */
    public List<DeadLetter> deadLetters(ViewId id, int limit) {
        return new DeadLetters(broker, id, new Board(hazelcast, id)).list(limit);
    }

    /** Gives each dead letter to this view again, once, with its original time and position; returns how many. */
    public long replay(ViewId id) {
        return new DeadLetters(broker, id, new Board(hazelcast, id)).replay();
    }
}
