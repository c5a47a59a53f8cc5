package dev.jetlane.messaging;

import static java.util.Objects.requireNonNull;

import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import dev.jetlane.state.TopicInfo;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Counts the records of topics. Commit markers, aborted records and compaction all take offsets, so the only way is to
 * read. A count goes on from the last one where it can, and gives an upper bound where reading would take long.
 * Thread-safe.
 */
final class RecordCounter {
    private static final long MAX_OFFSETS_PER_TOPIC = 200_000;
    private static final int MAX_REMEMBERED_PARTITIONS = 100_000;
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Broker broker;
    private final Map<TopicPartition, CountedRange> counted = new ConcurrentHashMap<>();

    record RecordCount(long records, boolean exact) {}

    private record CountedRange(String topicId, long from, long to, long records) {}

    RecordCounter(Broker broker) {
        this.broker = broker;
    }

    /** Compacted topics lose records between their ends, so they are read whole each time. */
    Map<TopicInfo, RecordCount> count(Collection<TopicInfo> topics, Predicate<TopicInfo> compacted) {
        List<TopicPartition> partitions = topics.stream()
                .flatMap(topic -> topic.topicPartitions().stream())
                .toList();
        Map<TopicPartition, Long> starts = broker.topics().starts(partitions);
        Map<TopicPartition, Long> ends = broker.topics().ends(partitions);
        var known = new HashMap<TopicPartition, CountedRange>();
        var wanted = new HashMap<TopicPartition, Records.Range>();
        for (TopicInfo topic : topics) {
            var unread = new HashMap<TopicPartition, Records.Range>();
            for (TopicPartition partition : topic.topicPartitions()) {
                long start = requireNonNull(starts.get(partition));
                long end = requireNonNull(ends.get(partition));
                CountedRange last = counted.get(partition);
                if (last == null
                        || compacted.test(topic)
                        || !last.topicId().equals(topic.id())
                        || last.from() != start
                        || last.to() > end) {
                    last = new CountedRange(topic.id(), start, start, 0);
                }
                known.put(partition, last);
                unread.put(partition, new Records.Range(last.to(), end));
            }
            if (unread.values().stream()
                            .mapToLong(range -> range.to() - range.from())
                            .sum()
                    <= MAX_OFFSETS_PER_TOPIC) {
                wanted.putAll(unread);
            }
        }
        readOn(known, wanted);
        var counts = new HashMap<TopicInfo, RecordCount>();
        topics.forEach(topic -> counts.put(topic, total(topic, known, ends)));
        return counts;
    }

    private void readOn(Map<TopicPartition, CountedRange> known, Map<TopicPartition, Records.Range> wanted) {
        var found = new HashMap<TopicPartition, Long>();
        try {
            Records.scan(broker, wanted, PATIENCE, (partition, record) -> found.merge(partition, 1L, Long::sum))
                    .forEach((partition, reached) -> known.computeIfPresent(
                            partition,
                            (same, last) -> new CountedRange(
                                    last.topicId(),
                                    last.from(),
                                    reached,
                                    last.records() + found.getOrDefault(partition, 0L))));
        } catch (AuthorizationException mayNotRead) {
            return;
        }
        if (counted.size() > MAX_REMEMBERED_PARTITIONS) {
            counted.clear();
        }
        counted.putAll(known);
    }

    private static RecordCount total(
            TopicInfo topic, Map<TopicPartition, CountedRange> known, Map<TopicPartition, Long> ends) {
        long records = 0;
        long unread = 0;
        for (TopicPartition partition : topic.topicPartitions()) {
            CountedRange range = requireNonNull(known.get(partition));
            records += range.records();
            unread += Math.max(0, requireNonNull(ends.get(partition)) - range.to());
        }
        return new RecordCount(records + unread, unread == 0);
    }
}
