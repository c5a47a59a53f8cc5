package dev.jetlane.state;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Reads a stretch of a partition with a consumer that lives for the call. */
public final class Records {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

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
        long end = requireNonNull(broker.topics()
                .offsets(List.of(partition), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .get(partition));
        if (from >= end) {
            return from;
        }
        // A fetch that is still waiting at the broker delays closing the consumer.
        try (Consumer<byte[], byte[]> consumer =
                broker.consumer(Map.of("fetch.max.wait.ms", 10, "max.poll.records", 500))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
            long position = from;
            long movedAt = System.nanoTime();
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
                }
            }
            return position;
        }
    }
}
