package dev.jetlane.messaging.subscription;

import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Records;
import dev.jetlane.state.TopicInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Compares a stored position with the topic, before an owner reads on from it. Blocks. */
final class PositionCheck {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration PATIENCE_FOR_LANDMARKS = Duration.ofSeconds(2);

    /** Enough offsets to hold a record, among commit markers. */
    private static final int NEARBY = 16;

    private final Broker broker;
    private final TopicInfo topic;
    private final Map<Integer, Long> frontiers;
    private final Map<TopicPartition, Long> starts;
    private final Map<TopicPartition, Long> ends;

    private PositionCheck(Broker broker, TopicInfo topic, Map<Integer, Long> frontiers) {
        this.broker = broker;
        this.topic = topic;
        this.frontiers = frontiers;
        this.starts = broker.topics().starts(topic.topicPartitions());
        this.ends =
                broker.topics().offsets(topic.topicPartitions(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /**
     * Checks a position.
     *
     * @param topicId that of the topic in which it was reached
     * @param frontiers by partition, the first offset that had not been read
     */
    static Resumption of(
            Broker broker, TopicInfo topic, String topicId, Map<Integer, Long> frontiers, Landmarks landmarks) {
        var check = new PositionCheck(broker, topic, frontiers);
        boolean hadId = new TopicInfo(topic.name(), topicId, topic.partitions()).hasId();
        return hadId && topicId.equals(topic.id())
                ? check.inSameTopic(landmarks)
                : check.byRecords(landmarks.records(), hadId);
    }

    private Resumption inSameTopic(Landmarks landmarks) {
        Map<Integer, Long> cuts = divergences(landmarks.positions());
        frontiers.forEach((partition, frontier) -> cuts.merge(partition, end(partition), Math::min));
        cuts.entrySet().removeIf(cut -> cut.getValue() >= frontiers.getOrDefault(cut.getKey(), 0L));
        var records = new HashMap<>(landmarks.records());
        var positions = new HashMap<>(landmarks.positions());
        records.keySet().removeAll(cuts.keySet());
        positions.keySet().removeAll(cuts.keySet());
        return new Resumption.Continues(cuts, completed(records, positions, cuts));
    }

    /** The broker knows where each leader's writes ended, also when later ones have taken the lost offsets. */
    private Map<Integer, Long> divergences(Map<Integer, Landmarks.EpochPosition> positions) {
        var cuts = new HashMap<Integer, Long>();
        var unchecked = new HashMap<TopicPartition, Landmarks.EpochPosition>();
        positions.forEach((partition, position) -> unchecked.put(named(partition), position));
        if (unchecked.isEmpty()) {
            return cuts;
        }
        try (Consumer<byte[], byte[]> consumer = broker.consumer(Map.of("auto.offset.reset", "none"))) {
            while (!unchecked.isEmpty()) {
                consumer.assign(unchecked.keySet());
                // The client checks a position only if it knows the leader by then.
                consumer.endOffsets(unchecked.keySet(), PATIENCE);
                unchecked.forEach((partition, position) -> consumer.seek(partition, position.toSeek()));
                try {
                    unchecked.keySet().forEach(partition -> consumer.position(partition, PATIENCE));
                    unchecked.clear();
                } catch (LogTruncationException e) {
                    for (TopicPartition partition : e.partitions()) {
                        OffsetAndMetadata divergence = e.divergentOffsets().get(partition);
                        cuts.put(
                                partition.partition(),
                                divergence == null ? start(partition.partition()) : divergence.offset());
                        unchecked.remove(partition);
                    }
                }
            }
        }
        return cuts;
    }

    /** With no id to go by, or with another one, only the records can show whether it is the same log. */
    private Resumption byRecords(Map<Integer, Landmarks.RecordMark> marks, boolean hadId) {
        var ranges = new HashMap<Integer, Records.Range>();
        marks.forEach((partition, mark) -> {
            if (start(partition) <= mark.offset() && mark.offset() < end(partition)) {
                ranges.put(partition, new Records.Range(mark.offset(), mark.offset() + 1));
            }
        });
        List<ConsumerRecord<byte[], byte[]>> found = read(ranges, PATIENCE, true);
        boolean contradicted = frontiers.entrySet().stream().anyMatch(at -> at.getValue() > end(at.getKey()))
                || found.stream()
                        .anyMatch(record -> !Landmarks.RecordMark.of(record).equals(marks.get(record.partition())));
        boolean nothingToSkip = frontiers.entrySet().stream().allMatch(at -> at.getValue() <= start(at.getKey()));
        if (!contradicted && (!found.isEmpty() || !hadId || nothingToSkip)) {
            return new Resumption.Continues(Map.of(), completed(new HashMap<>(marks), new HashMap<>(), Map.of()));
        }
        return holdsRecordsAsOldAs(marks) ? new Resumption.Undecided() : new Resumption.StartsOver();
    }

    private boolean holdsRecordsAsOldAs(Map<Integer, Landmarks.RecordMark> marks) {
        var ranges = new HashMap<Integer, Records.Range>();
        broker.topics().ends(topic.topicPartitions()).forEach((partition, end) -> {
            long start = start(partition.partition());
            ranges.put(partition.partition(), new Records.Range(start, Math.min(end, start + NEARBY)));
        });
        return read(ranges, PATIENCE, true).stream()
                .anyMatch(record -> marks.values().stream().anyMatch(mark -> record.timestamp() <= mark.timestamp()));
    }

    /** Takes what is lacking from the last record before the position, since the owner may never read one. */
    private Landmarks completed(
            Map<Integer, Landmarks.RecordMark> records,
            Map<Integer, Landmarks.EpochPosition> positions,
            Map<Integer, Long> cuts) {
        var ranges = new HashMap<Integer, Records.Range>();
        frontiers.forEach((partition, frontier) -> {
            long position = cuts.getOrDefault(partition, frontier);
            if (!records.containsKey(partition) || !positions.containsKey(partition)) {
                ranges.put(partition, new Records.Range(Math.max(start(partition), position - NEARBY), position));
            }
        });
        for (ConsumerRecord<byte[], byte[]> record : read(ranges, PATIENCE_FOR_LANDMARKS, false)) {
            records.put(record.partition(), Landmarks.RecordMark.of(record));
            record.leaderEpoch()
                    .ifPresent(epoch ->
                            positions.put(record.partition(), new Landmarks.EpochPosition(record.offset() + 1, epoch)));
        }
        return new Landmarks(records, positions);
    }

    /** The first and the last record of each range. */
    private List<ConsumerRecord<byte[], byte[]>> read(
            Map<Integer, Records.Range> ranges, Duration patience, boolean whole) {
        var named = new HashMap<TopicPartition, Records.Range>();
        ranges.forEach((partition, range) -> named.put(named(partition), range));
        var first = new HashMap<TopicPartition, ConsumerRecord<byte[], byte[]>>();
        var last = new HashMap<TopicPartition, ConsumerRecord<byte[], byte[]>>();
        Map<TopicPartition, Long> reached = Records.scan(broker, named, patience, (partition, record) -> {
            first.putIfAbsent(partition, record);
            last.put(partition, record);
        });
        named.forEach((partition, range) -> {
            if (whole && reached.getOrDefault(partition, 0L) < range.to()) {
                throw new BrokerUnavailable("The broker gave nothing from " + partition, new TimeoutException());
            }
        });
        var records = new ArrayList<>(first.values());
        records.addAll(last.values());
        return records;
    }

    private TopicPartition named(int partition) {
        return new TopicPartition(topic.name(), partition);
    }

    private long start(int partition) {
        return starts.getOrDefault(named(partition), 0L);
    }

    /** Is 0 for a partition that the topic does not have. */
    private long end(int partition) {
        return ends.getOrDefault(named(partition), 0L);
    }
}
