package dev.jetlane.state;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable state of one shard: a partition of one of our compacted topics, written in transactions by one owner at a
 * time. See {@link FencedProducer} for how it is owned and used.
 */
public final class ShardLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ShardLog.class);

    private final Broker broker;
    private final TopicPartition partition;
    private final Signer signer;
    private final FencedProducer producer;

    private ShardLog(Broker broker, TopicPartition partition) {
        this.broker = broker;
        this.partition = partition;
        this.signer = broker.signer(partition.topic());
        this.producer = FencedProducer.claim(broker, partition.topic(), partition.partition());
    }

    /** Becomes the shard's only writer. Blocks until the earlier owner's open transaction, if any, has ended. */
    public static ShardLog claim(Broker broker, String ownTopic, int shard) {
        return new ShardLog(broker, new TopicPartition(ownTopic, shard));
    }

    /** Whether the failure, or a cause of it, means that another owner has claimed the shard. */
    public static boolean isFenced(Throwable failure) {
        return JobFailure.causes(failure)
                .anyMatch(cause -> cause instanceof ProducerFencedException
                        || cause instanceof InvalidProducerEpochException
                        || String.valueOf(cause.getMessage()).contains(JobFailure.FENCED));
    }

    /** Hands over every committed entry, oldest first. Records that we did not sign are logged and passed over. */
    public void restore(Entries entries) {
        var forged = new AtomicLong();
        Records.read(broker, partition, 0, record -> {
            if (signer.isGenuine(record)) {
                entries.accept(record.key(), record.value());
            } else {
                forged.incrementAndGet();
            }
            return true;
        });
        if (forged.get() > 0) {
            LOG.warn("Ignored {} records in {} that were not signed with this secret", forged, partition);
        }
    }

    /** Adds an entry to the next commit; a null value deletes the key. */
    public void put(byte[] key, byte @Nullable [] value) {
        send(signer.sign(partition.partition(), key, value));
    }

    /** Adds a record for any other topic to the next commit. */
    public void send(ProducerRecord<byte[], byte[]> record) {

        producer.send(record);
    }

    /** Makes everything since the last commit durable and visible, all of it or none. */
    public void commit() {
        producer.commit();
    }

    /** Leaves an open transaction for the next owner's claim to abort. */
    @Override
    public void close() {
        producer.close();
    }

    /** Receives a shard's entries. A later entry replaces an earlier one with the same key; null means deleted. */
    public interface Entries {
        void accept(byte[] key, byte @Nullable [] value);
    }
}
