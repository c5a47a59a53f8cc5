package dev.jetlane.messaging.subscription;

import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.ledger.Ledger;
import dev.jetlane.messaging.ledger.LedgerRecord;
import dev.jetlane.state.Broker;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.TopicInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads for a ledger what it wants from the topic and from the dead letters. */
final class RecordFetcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecordFetcher.class);
    /** Reading past this many unwanted records is quicker than a seek, which throws away what has been fetched. */
    private static final int NEAR = 2000;

    private final Subscription subscription;
    private final Ledger<?> ledger;
    private final Consumer<byte[], byte[]> consumer;
    private final Map<Integer, TopicPartition> sources = new HashMap<>();
    private final Map<Integer, Long> positions = new HashMap<>();
    private final TopicPartition deadLetters;
    private long missed;

    RecordFetcher(Broker broker, Subscription subscription, TopicInfo topic, Ledger<?> ledger) {
        this.subscription = subscription;
        this.ledger = ledger;
        this.deadLetters = subscription.deadLetters(broker.namespace());
        // A seek takes effect only once the fetch under way has returned.
        this.consumer = broker.consumer(Map.of(
                "max.poll.records",
                2000,
                "fetch.max.wait.ms",
                200,
                "fetch.max.bytes",
                4 << 20,
                "auto.offset.reset",
                "none"));
        topic.topicPartitions().forEach(partition -> sources.put(partition.partition(), partition));
        consumer.assign(sources.values());
    }

    /**
     * Waits up to this long for records, or until {@link #wake}.
     *
     * @return false, at once, where the ledger wants none
     */
    boolean read(Duration wait, LongSupplier clock) {
        Map<Integer, Long> wanted = ledger.wanted();
        if (wanted.isEmpty()) {
            return false;
        }
        aim(wanted);
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(wait);
            for (int source : wanted.keySet()) {
                TopicPartition partition = requireNonNull(sources.get(source));
                advance(source, items(source, records.records(partition)), consumer.position(partition), clock);
            }
        } catch (WakeupException woken) {
            // A request has come.
        } catch (OffsetOutOfRangeException e) {
            skipWhatIsGone(e.partitions(), clock);
        }
        return true;
    }

    private void aim(Map<Integer, Long> wanted) {
        // The dead-letter topic exists only once there has been a dead letter.
        if (wanted.containsKey(Ledger.REPLAYS) && sources.putIfAbsent(Ledger.REPLAYS, deadLetters) == null) {
            consumer.assign(sources.values());
        }
        sources.forEach((source, partition) -> {
            Long from = wanted.get(source);
            Long position = positions.get(source);
            if (position == null || (from != null && (position > from || position < from - NEAR))) {
                seek(source, from == null ? ledger.frontier(source) : from);
            }
            if (from == null) {
                consumer.pause(List.of(partition));
            } else {
                consumer.resume(List.of(partition));
            }
        });
    }

    private void seek(int source, long offset) {
        consumer.seek(requireNonNull(sources.get(source)), offset);
        positions.put(source, offset);
    }

    private void advance(int source, List<LedgerRecord> items, long to, LongSupplier clock) {
        long from = requireNonNull(positions.put(source, to));
        if (to > from) {
            ledger.accept(source, from, items, to, clock.getAsLong());
        }
    }

    private void skipWhatIsGone(Set<TopicPartition> partitions, LongSupplier clock) {
        consumer.beginningOffsets(partitions).forEach((partition, start) -> {
            int source = partition.equals(deadLetters) ? Ledger.REPLAYS : partition.partition();
            long position = requireNonNull(positions.get(source));
            if (position >= start) {
                throw new IllegalStateException("%s ends before offset %d, which subscription %s has reached; rewind it"
                        .formatted(partition, position, subscription.qualifiedName()));
            }
            long lost = Math.max(0, start - ledger.wanted().getOrDefault(source, start));
            missed += lost;
            LOG.warn(
                    "Retention removed {} offsets of {} that {} had not finished",
                    lost,
                    partition,
                    subscription.jobName());
            advance(source, List.of(), start, clock);
            seek(source, start);
        });
    }

    private static List<LedgerRecord> items(int source, List<ConsumerRecord<byte[], byte[]>> records) {
        var items = new ArrayList<LedgerRecord>(records.size());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            long at = record.offset();
            if (source != Ledger.REPLAYS) {
                items.add(new LedgerRecord(at, source, at, record.timestamp(), record.key(), record.value()));
            } else {
                DeadLetter.from(record)
                        .ifPresent(letter -> items.add(new LedgerRecord(
                                at,
                                letter.partition(),
                                letter.offset(),
                                letter.timestamp(),
                                letter.key(),
                                letter.value())));
            }
        }
        return items;
    }

    /** The offsets that retention has taken since this fetcher was made. */
    long missed() {
        return missed;
    }

    /** May be called from any thread. */
    void wake() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
