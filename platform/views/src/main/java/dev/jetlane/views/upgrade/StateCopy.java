package dev.jetlane.views.upgrade;

import static java.util.Objects.requireNonNull;

import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.operator.ShardSetting;
import dev.jetlane.engine.plan.CarryOverCheck;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Shard;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.LetterCursor;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.FramedRecords;
import dev.jetlane.state.Records;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.letters.LetterTopic;
import dev.jetlane.views.log.CheckpointLocator;
import dev.jetlane.views.log.ViewLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Starts a new version of a view from an old one's states, positions and open dead letters. It may be run again. */
public final class StateCopy {
    private static final int SAMPLES_PER_PARTITION = 200;

    private final Broker broker;
    private final ViewLayout old;
    private final ViewId to;
    private final Plan<?> oldPlan;
    private final Plan<?> plan;

    public StateCopy(Broker broker, ViewLayout old, Plan<?> oldPlan, ViewId to, Plan<?> plan) {
        this.broker = broker;
        this.old = old;
        this.oldPlan = oldPlan;
        this.to = to;
        this.plan = plan;
    }

    /**
     * Neither version's job may run meanwhile.
     *
     * @param probes made-up events, which serve as samples beside the topic's own
     * @throws IllegalArgumentException where the new version cannot go on from the old one's rows
     */
    public void run(List<SourceRecord> probes) {
        var source = new ViewLog(broker, old.id());
        source.fence(0, old.shards());
        Checkpoint stored = source.checkpoint().orElse(null);
        if (stored == null) {
            return;
        }
        try {
            if (plan.operation().folder() == null
                    || oldPlan.operation().getClass() != plan.operation().getClass()) {
                throw new Unreadable(
                        "Only a fold can go on from a fold, and a state from a state; deploy without --carry-over to rebuild");
            }
            if (stored.withLettersAgreed().least().letters().isReplaying()) {
                throw new Unreadable("Its dead letters are being replayed; try again when that has ended");
            }
            if (stored.sum(shard -> shard.counts().entries()) > 0) {
                CarryOverCheck.require(
                        oldPlan,
                        plan,
                        Stream.concat(samples().stream(), probes.stream()).toList());
            }
            LogSeeder.seed(broker, to, old.shards(), plan.topics(), seeder -> copy(source, stored, seeder));
        } catch (Unreadable e) {
            throw new IllegalArgumentException(
                    "View '%s' %s cannot go on from %s. %s"
                            .formatted(to.name(), to.version(), old.id().version(), e.reason()),
                    e);
        }
    }

    private List<SourceRecord> samples() {
        var ranges = new HashMap<TopicPartition, Records.Range>();
        Map<TopicPartition, Long> starts = broker.topics().starts(old.partitions());
        broker.topics()
                .ends(old.partitions())
                .forEach((partition, end) -> ranges.put(
                        partition,
                        new Records.Range(
                                Math.max(starts.getOrDefault(partition, 0L), end - SAMPLES_PER_PARTITION), end)));
        var samples = new ArrayList<SourceRecord>();
        Records.scan(
                broker,
                ranges,
                Duration.ofSeconds(10),
                (partition, record) -> samples.add(new SourceRecord(
                        oldPlan.topics().indexOf(partition.topic()),
                        0,
                        record.partition(),
                        record.offset(),
                        record.timestamp(),
                        FramedRecords.key(record),
                        FramedRecords.value(record))));
        return samples;
    }

    private void copy(ViewLog source, Checkpoint stored, LogSeeder seeder) {
        for (ShardCheckpoint checkpoint : stored.shards()) {
            var shard = new Shard<>(
                    oldPlan.operation().operator(ShardSetting.offline(checkpoint, old.shards())),
                    checkpoint,
                    Shard.LOG_SLACK);
            source.restore(shard, block -> {});
            seeder.add(
                    checkpoint.shard(),
                    shard.entries().map(this::carry).toList(),
                    checkpoint.summary().events(),
                    null);
        }
        var letters = new LetterTopic(broker, old.id());
        LetterCursor cursor = letters.locate(stored.furthest().letters(), letters.ensure());
        letters.read(cursor.end(), found -> {
            seeder.add(found.in(oldPlan.topics()));
            return true;
        });
        Checkpoint located = new CheckpointLocator(broker, old)
                .locateOrGoOnByTime(stored, source.describe().orElseThrow().id());
        seeder.finish(new Checkpoint(
                stored.stamp(),
                new ViewLog(broker, to).describe().orElseThrow().id(),
                located.moved(this::pastOwnDecisions).shards()));
    }

    /** The old version's states have the events that it decided, whether or not it had read them back. */
    private ShardProgress pastOwnDecisions(ShardProgress progress) {
        return progress.withInputs(IntStream.range(0, progress.inputs().size())
                .mapToObj(input -> oldPlan.inputs().get(input).decided()
                        ? pastOwnDecisions(progress.inputs().get(input))
                        : progress.inputs().get(input))
                .toList());
    }

    private TopicPosition pastOwnDecisions(TopicPosition position) {
        return position.with(IntStream.range(0, position.partitions().size())
                .mapToObj(partition -> {
                    long end = Records.read(
                            broker,
                            new TopicPartition(position.topic(), partition),
                            position.next(partition),
                            record -> {
                                if (!old.id()
                                        .toString()
                                        .equals(LetterTopic.headersUnder("", record)
                                                .get(AskedCommand.AUTHOR_HEADER))) {
                                    throw new Unreadable("It has yet to read some events of '%s'; try again when it has"
                                            .formatted(position.topic()));
                                }
                                return true;
                            });
                    return position.partitions().get(partition).furthest(PartitionPosition.at(end));
                })
                .toList());
    }

    private Entry carry(Entry entry) {
        try {
            return requireNonNull(plan.operation().folder())
                    .carry(requireNonNull(oldPlan.operation().folder()), entry);
        } catch (Throwable e) {
            throw new Unreadable("It must fold in the same way, into a state with the same fields. "
                    + Failures.asUnreadable("Reading a state", e).reason());
        }
    }
}
