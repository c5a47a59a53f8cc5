package dev.jetlane.views.upgrade;

import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.operator.Changes;
import dev.jetlane.engine.operator.LatestFolder;
import dev.jetlane.engine.operator.Operator;
import dev.jetlane.engine.operator.ShardSetting;
import dev.jetlane.engine.plan.Operation;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Letter;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.EntryCounts;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.ShardSummary;
import dev.jetlane.engine.stored.SliceRange;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.FencedProducer;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.log.ViewLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a view from stored format 1 into a log. It may be run again; the old topics go only once the log has it all. */
public final class Format1Migration<E> {
    private static final Logger LOG = LoggerFactory.getLogger(Format1Migration.class);

    private final Broker broker;
    private final ViewId id;
    private final Plan<E> plan;
    private final int oldShards;
    private final int shards;
    private final List<Format1.@Nullable Position> positions = new ArrayList<>();

    private final List<Letter> refused = new ArrayList<>();

    private Format1Migration(Broker broker, ViewId id, Plan<E> plan, int oldShards) {
        this.broker = broker;
        this.id = id;
        this.plan = plan;
        this.oldShards = oldShards;
        this.shards = ViewLayout.shardsFor(oldShards);
    }

    /** The state topic first. */
    public static List<String> oldTopics(Broker broker, ViewId id) {
        return List.of(Format1.stateTopic(broker, id), Format1.forwardTopic(broker, id));
    }

    public static void run(Broker broker, ViewId id, Plan<?> plan, TopicInfo oldState, TopicInfo source) {
        var migration = new Format1Migration<>(broker, id, plan, oldState.partitions());
        FencedProducer.fence(broker, oldState.name(), 0, oldState.partitions());
        LogSeeder.seed(broker, id, migration.shards, plan.topics(), seeder -> migration.copy(seeder, source));
        broker.topics().delete(oldTopics(broker, id));
        LOG.info("Moved '{}' {} to stored format 2", id.name(), id.version());
    }

    private void copy(LogSeeder seeder, TopicInfo source) {
        for (int old = 0; old < oldShards; old++) {
            try (ShardLog log = ShardLog.claim(broker, Format1.stateTopic(broker, id), old)) {
                Format1.OldShard shard = Format1.read(log, plan.operation().folder() instanceof LatestFolder);
                positions.add(shard.position());
                split(old, shard, seeder);
            }
        }
        List<Format1.Position> known =
                positions.stream().filter(Objects::nonNull).toList();
        Optional<Format1.Position> newest = known.stream().max(Comparator.comparingLong(Format1.Position::stamp));
        String topicId = newest.map(Format1.Position::topicId).orElse(source.id());
        int epoch = known.stream().anyMatch(Format1.Position::outlivedTopic) ? 1 : 0;
        List<Format1.OpenLetter> open = Format1.openLetters(broker, id, known, positions.get(0), epoch);
        seeder.addForReplay(open.stream()
                .filter(Format1.OpenLetter::ordered)
                .map(Format1.OpenLetter::letter)
                .toList());
        open.stream()
                .filter(letter -> !letter.ordered())
                .map(Format1.OpenLetter::letter)
                .forEach(seeder::add);
        refused.forEach(seeder::add);
        var input = new TopicPosition(
                source.name(),
                topicId,
                epoch,
                known.stream().mapToLong(Format1.Position::missed).sum(),
                partitions(known, topicId));
        List<ShardCheckpoint> at = IntStream.range(0, shards)
                .mapToObj(shard -> new ShardCheckpoint(
                        ShardProgress.START
                                .withInputs(List.of(input))
                                .withWatermark(watermarkOf(positions.get(shard % oldShards))),
                        ShardSummary.empty(shard)))
                .toList();
        // Format 1 did not note its own topic's id, so another id for the source may mean that all was copied.
        String logId = topicId.equals(source.id())
                ? new ViewLog(broker, id).describe().orElseThrow().id()
                : "";
        seeder.finish(new Checkpoint(newest.map(Format1.Position::stamp).orElse(0L) + 2, logId, at));
    }

    private static List<PartitionPosition> partitions(List<Format1.Position> known, String topicId) {
        var partitions = new TreeMap<Integer, PartitionPosition>();
        known.stream()
                .filter(shard -> shard.topicId().equals(topicId))
                .forEach(shard -> shard.positions()
                        .forEach((partition, next) -> partitions.put(
                                partition,
                                new PartitionPosition(
                                        next, shard.newest().getOrDefault(partition, Long.MIN_VALUE), null, false))));
        return IntStream.range(0, partitions.isEmpty() ? 0 : partitions.lastKey() + 1)
                .mapToObj(partition -> partitions.getOrDefault(partition, PartitionPosition.at(0)))
                .toList();
    }

    private static long watermarkOf(Format1.@Nullable Position position) {
        return position == null ? Long.MIN_VALUE : position.watermark();
    }

    /** The new shards are a multiple of the old, so each takes its keys from one of those. */
    private void split(int old, Format1.OldShard shard, LogSeeder seeder) {
        Format1.Position position = shard.position();
        var progress = ShardProgress.START.withWatermark(watermarkOf(position));
        // Format 1 dropped a slice's states when it closed.
        SliceRange closed =
                plan.operation() instanceof Operation.Slices<E> slices && progress.watermark() != Long.MIN_VALUE
                        ? new SliceRange(Long.MIN_VALUE, slices.slicing().lastClosed(progress.watermark()))
                        : null;
        long now = System.currentTimeMillis();
        var forwarded = new ArrayList<Item<E>>();
        Format1.forwarded(broker, id, old, oldShards, position, position != null && position.outlivedTopic() ? 1 : 0)
                .forEach(record ->
                        plan.inputs().get(0).read(record, new EventReader.Reading(shards, now, false), forwarded));
        for (int index = old; index < shards; index += oldShards) {
            int own = index;
            var summary = new ShardSummary(own, 0, 0, 0, EntryCounts.NONE, closed, Long.MAX_VALUE, null);
            Operator<E> operator =
                    plan.operation().operator(ShardSetting.offline(new ShardCheckpoint(progress, summary), shards));
            shard.entries().stream()
                    .filter(entry -> Keys.shardOf(entry.key(), shards) == own
                            && (closed == null || !closed.contains(entry.slice())))
                    .forEach(operator::restore);
            long events = own == old && position != null ? position.events() : 0;
            for (Item<E> item : forwarded) {
                if (item instanceof Item.Rejection ? own == old : item.shard() == own) {
                    events += apply(operator, item) ? 1 : 0;
                }
            }
            var changes = new Changes();
            operator.prepare(now, changes);
            operator.settle(now, changes);
            changes.outputs().forEach(seeder::add);
            seeder.add(
                    own,
                    operator.entries()
                            .map(Supplier::get)
                            .filter(Objects::nonNull)
                            .toList(),
                    events,
                    closed);
        }
    }

    private boolean apply(Operator<E> operator, Item<E> item) {
        try {
            if (item instanceof Item.Rejection<E> rejection) {
                throw new Unreadable(rejection.reason());
            }
            operator.apply(item, Operator.Care.CAREFUL, System.currentTimeMillis());
            return true;
        } catch (Unreadable e) {
            refused.add(new Letter(item.source(), e.reason()));
            return false;
        }
    }
}
