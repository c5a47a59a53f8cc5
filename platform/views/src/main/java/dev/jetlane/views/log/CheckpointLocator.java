package dev.jetlane.views.log;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.RecordDigest;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Records;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.layout.ViewLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a checkpoint against the topics as they are now, which may have been trimmed, widened, shortened, made again, or
 * copied to another broker. A position is kept only where it still means the same.
 */
public final class CheckpointLocator {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointLocator.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final long CLOCK_SKEW = Duration.ofMinutes(1).toMillis();

    private final Broker broker;
    private final ViewLayout layout;

    /** Where there is a problem, the checkpoint is as it was, and nothing may be read. */
    public record Outcome(Checkpoint checkpoint, @Nullable String problem) {}

    private enum Evidence {
        SAME,
        NONE,
        DIFFERENT
    }

    private enum Verdict {
        KEEP,
        BEGIN_AGAIN,
        UNSURE
    }

    public CheckpointLocator(Broker broker, ViewLayout layout) {
        this.broker = broker;
        this.layout = layout;
    }

    public Outcome locate(Checkpoint stored, String logId) {
        return locate(stored, logId, false);
    }

    /** Like {@link #locate}, but where positions do not fit, goes on after the time of the last record that was applied. */
    public Checkpoint locateOrGoOnByTime(Checkpoint stored, String logId) {
        return locate(stored, logId, true).checkpoint();
    }

    private Outcome locate(Checkpoint stored, String logId, boolean byTime) {
        var moves = new ArrayList<Function<ShardProgress, TopicPosition>>();
        for (TopicInfo source : layout.sources()) {
            var fresh = new TopicPosition(source.name(), source.id(), 0, 0, List.of());
            Function<ShardProgress, TopicPosition> own =
                    progress -> progress.in(source.name()).orElse(fresh);
            TopicPosition furthest = own.apply(stored.furthest());
            if (source.partitions() == 0) {
                moves.add(own);
                continue;
            }
            Map<TopicPartition, Long> starts = broker.topics().starts(source.topicPartitions());
            Verdict verdict = judge(furthest, source, starts, stored, logId);
            if (verdict == Verdict.UNSURE && !byTime) {
                return new Outcome(stored, misfit(source));
            }
            if (verdict == Verdict.KEEP) {
                moves.add(own.andThen(position -> within(position, source, starts)));
            } else {
                List<PartitionPosition> from =
                        verdict == Verdict.UNSURE ? after(furthest, source, stored.stamp()) : List.of();
                TopicPosition anew = within(
                        new TopicPosition(source.name(), source.id(), furthest.epoch() + 1, furthest.missed(), from),
                        source,
                        starts);
                moves.add(progress -> anew);
            }
        }
        Checkpoint moved = stored.moved(progress -> progress.withInputs(
                moves.stream().map(move -> move.apply(progress)).toList()));
        // Until every source is there, the next check must still be able to tell that the log was copied.
        boolean all = layout.sources().stream().allMatch(source -> source.partitions() > 0);
        return new Outcome(new Checkpoint(moved.stamp(), all ? logId : stored.logId(), moved.shards()), null);
    }

    private Verdict judge(
            TopicPosition position,
            TopicInfo source,
            Map<TopicPartition, Long> starts,
            Checkpoint stored,
            String logId) {
        if (position.partitions().stream().allMatch(partition -> partition.next() == 0)) {
            return Verdict.KEEP;
        }
        boolean sameId = position.id().equals(source.id());
        boolean idSaysNothing =
                !stored.logId().equals(logId) || !new TopicInfo(source.name(), position.id(), 0).hasId();
        Evidence evidence = evidence(position, source, starts, sameId ? Long.MAX_VALUE : stored.stamp() + CLOCK_SKEW);
        if (!sameId && !idSaysNothing) {
            return evidence == Evidence.SAME ? Verdict.KEEP : Verdict.BEGIN_AGAIN;
        }
        if (evidence != Evidence.DIFFERENT) {
            return Verdict.KEEP;
        }
        // A broker with no topic ids shows in no other way that a topic was made again.
        return sameId && !source.hasId() && stored.logId().equals(logId) ? Verdict.BEGIN_AGAIN : Verdict.UNSURE;
    }

    /** A position that names no record is checked by time: the record before it cannot be newer than its checkpoint. */
    private Evidence evidence(
            TopicPosition position, TopicInfo source, Map<TopicPartition, Long> starts, long newestPossible) {
        Map<TopicPartition, Long> ends =
                broker.topics().offsets(source.topicPartitions(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        var ranges = new HashMap<TopicPartition, Records.Range>();
        for (int index = 0; index < position.partitions().size(); index++) {
            var partition = new TopicPartition(source.name(), index);
            PartitionPosition at = position.partitions().get(index);
            if (at.next() > ends.getOrDefault(partition, 0L)) {
                return Evidence.DIFFERENT;
            }
            long offset = at.last() == null ? at.next() - 1 : at.last().offset();
            if (offset >= starts.getOrDefault(partition, Long.MAX_VALUE)
                    && (at.last() != null || newestPossible != Long.MAX_VALUE)) {
                ranges.put(partition, new Records.Range(offset, offset + 1));
            }
        }
        var found = EnumSet.noneOf(Evidence.class);
        Map<TopicPartition, Long> reached = Records.scan(broker, ranges, PATIENCE, (partition, record) -> {
            RecordDigest last = position.partitions().get(partition.partition()).last();
            if (last == null) {
                found.add(record.timestamp() > newestPossible ? Evidence.DIFFERENT : Evidence.NONE);
            } else {
                boolean same = last.isCopyOf(
                        RecordDigest.of(record.offset(), record.timestamp(), record.key(), record.value()));
                found.add(same ? Evidence.SAME : Evidence.DIFFERENT);
            }
        });
        if (ranges.entrySet().stream()
                .anyMatch(range -> reached.getOrDefault(range.getKey(), 0L)
                        < range.getValue().to())) {
            throw new BrokerUnavailable("The broker gave nothing from " + source.name(), new TimeoutException());
        }
        return found.contains(Evidence.DIFFERENT)
                ? Evidence.DIFFERENT
                : found.contains(Evidence.SAME) ? Evidence.SAME : Evidence.NONE;
    }

    /** Covers every partition, and moves over what retention has removed. */
    private TopicPosition within(TopicPosition position, TopicInfo source, Map<TopicPartition, Long> starts) {
        var partitions = new ArrayList<PartitionPosition>();
        long missed = 0;
        for (TopicPartition partition : source.topicPartitions()) {
            int index = partition.partition();
            var start = PartitionPosition.at(requireNonNull(starts.get(partition)));
            // Our own topics lose only what no reader needs.
            missed += Namespace.isInternal(source.name()) ? 0 : Math.max(0, start.next() - position.next(index));
            partitions.add(
                    index < position.partitions().size()
                            ? position.partitions().get(index).furthest(start)
                            : start);
        }
        if (missed > 0) {
            LOG.warn(
                    "'{}' misses {} records of {}: retention removed them before they were read",
                    layout.id().name(),
                    missed,
                    source.name());
        }
        return new TopicPosition(source.name(), source.id(), position.epoch(), position.missed() + missed, partitions);
    }

    private List<PartitionPosition> after(TopicPosition position, TopicInfo source, long stamp) {
        var positions = new ArrayList<PartitionPosition>();
        for (TopicPartition partition : source.topicPartitions()) {
            int index = partition.partition();
            RecordDigest last = index < position.partitions().size()
                    ? position.partitions().get(index).last()
                    : null;
            long time = last != null ? last.timestamp() + 1 : position.next(index) == 0 ? 0 : stamp;
            long offset = broker.topics()
                    .offsets(
                            List.of(partition),
                            OffsetSpec.forTimestamp(Math.max(0, time)),
                            IsolationLevel.READ_UNCOMMITTED)
                    .getOrDefault(partition, -1L);
            positions.add(PartitionPosition.at(offset < 0 ? broker.topics().writtenEnd(partition) : offset));
        }
        return positions;
    }

    private static String misfit(TopicInfo source) {
        return ("The topic '%s' no longer holds what was read from it at the same offsets: it has lost its end, or is a copy with"
                        + " other offsets. Nothing is read, so that nothing counts twice. Deploy a new version to rebuild from the topic,"
                        + " or deploy one with --carry-over to keep the rows and go on after the time of the last record that was read")
                .formatted(source.name());
    }
}
