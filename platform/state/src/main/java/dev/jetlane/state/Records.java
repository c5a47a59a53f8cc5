package dev.jetlane.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads stretches of partitions, with a consumer that lives for the call. */
public final class Records {
    private static final Logger LOG = LoggerFactory.getLogger(Records.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration STALL = Duration.ofSeconds(1);

    /** The offsets from one up to, and without, another. */
    public record Range(long from, long to) {
        public boolean contains(long offset) {
            return from <= offset && offset < to;
        }
    }

    private Records() {}

    /**
     * Hands over the committed records from an offset to the present end, in order, for as long as the reader returns
     * true. A transaction that is open at the call is waited for, since committed records may lie behind it.
     *
     * @return the offset to go on from
     * @throws BrokerUnavailable where nothing could be read for 30 seconds
     */
    public static long read(
            Broker broker, TopicPartition partition, long from, Predicate<ConsumerRecord<byte[], byte[]>> reader) {
        long end = broker.topics().writtenEnd(partition);
        if (from >= end) {
            return from;
        }
        try (Consumer<byte[], byte[]> consumer = consumer(broker)) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
            long position = from;
            long movedAt = System.nanoTime();
            boolean extended = false;
            while (position < end) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    // A reader that causes writes to this partition must not be handed them.
                    if (record.offset() >= end) {
                        return end;
                    }
                    if (!reader.test(record)) {
                        return record.offset() + 1;
                    }
                }
                long reached = consumer.position(partition);
                if (reached > position) {
                    position = reached;
                    movedAt = System.nanoTime();
                } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
                    throw new BrokerUnavailable(
                            "The broker gave nothing from %s at offset %d".formatted(partition, position),
                            new TimeoutException());
                } else if (!extended
                        && System.nanoTime() - movedAt > STALL.toNanos()
                        && position + consumer.currentLag(partition).orElse(0) >= end) {
                    // No open transaction is in the way, and yet fetches bring nothing.
                    extended = extend(broker, partition);
                    movedAt = extended ? System.nanoTime() : movedAt;
                }
            }
            return position;
        }
    }

    /**
     * Hands over the committed records in a range of each partition, for as long as the patience lasts.
     *
     * @return how far each range was read: its end, unless time ran out
     */
    public static Map<TopicPartition, Long> scan(
            Broker broker, Map<TopicPartition, Range> ranges, Duration patience, Visitor visitor) {
        var reached = new HashMap<TopicPartition, Long>();
        var open = new HashMap<>(ranges);
        ranges.forEach((partition, range) -> reached.put(partition, Math.min(range.from(), range.to())));
        open.values().removeIf(range -> range.from() >= range.to());
        if (open.isEmpty()) {
            return reached;
        }
        long started = System.nanoTime();
        try (Consumer<byte[], byte[]> consumer = consumer(broker)) {
            consumer.assign(open.keySet());
            open.forEach((partition, range) -> consumer.seek(partition, range.from()));
            while (!open.isEmpty() && System.nanoTime() - started < patience.toNanos()) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                Map.copyOf(open).forEach((partition, range) -> {
                    records.records(partition).stream()
                            .filter(record -> range.contains(record.offset()))
                            .forEach(record -> visitor.visit(partition, record));
                    long position = consumer.position(partition);
                    reached.put(partition, Math.min(position, range.to()));
                    if (position >= range.to()) {
                        consumer.pause(List.of(partition));
                        open.remove(partition);
                    }
                });
            }
        }
        return reached;
    }

    /** Receives the records of a {@link #scan}, those of one partition in order. */
    public interface Visitor {
        void visit(TopicPartition partition, ConsumerRecord<byte[], byte[]> record);
    }

    /** A fetch that is still waiting at the broker delays closing the consumer. */
    private static Consumer<byte[], byte[]> consumer(Broker broker) {
        return broker.consumer(Map.of("fetch.max.wait.ms", 10, "max.poll.records", 500, "fetch.max.bytes", 8 << 20));
    }

    /**
     * Appends an aborted transaction to a topic of ours. Compaction can leave a log's last offsets with nothing that a
     * fetch returns, which a reader cannot tell from a slow broker. With something behind the gap, the broker itself
     * shows that the gap is empty, so a read neither waits for ever nor guesses.
     *
     * @return false where it is worth trying again
     */
    private static boolean extend(Broker broker, TopicPartition partition) {
        if (!partition.topic().startsWith(broker.namespace().ownTopic(""))) {
            return true;
        }
        Producer<byte[], byte[]> producer = broker.producer(Map.of(
                "transactional.id", broker.namespace().clientId("extend." + partition),
                "transaction.timeout.ms", 10_000,
                "max.block.ms", 10_000));
        try {
            producer.initTransactions();
            producer.beginTransaction();
            broker.topics()
                    .await(producer.send(new ProducerRecord<>(
                            partition.topic(), partition.partition(), "aborted".getBytes(UTF_8), new byte[0])));
            producer.abortTransaction();
            return true;
        } catch (KafkaException e) {
            LOG.debug("Could not extend {}; another reader may be doing so", partition, e);
            return false;
        } finally {
            producer.close(Duration.ZERO);
        }
    }
}
