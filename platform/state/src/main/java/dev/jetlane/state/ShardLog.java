package dev.jetlane.state;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable state of one shard: a partition of one of our compacted topics, written in transactions by one owner at a
 * time. Claiming it fences the earlier owner at the broker, whose next commit then fails, so ownership needs no
 * agreement among members. Use it from one thread at a time. After any failure, close it and claim it again.
 */
public final class ShardLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ShardLog.class);

    private final Broker broker;
    private final TopicPartition partition;
    private final Signer signer;
    private final Producer<byte[], byte[]> producer;
    private boolean inTransaction;

    private ShardLog(Broker broker, TopicPartition partition) {
        this.broker = broker;
        this.partition = partition;
        this.signer = broker.signer(partition.topic());
        this.producer = broker.producer(Map.of(
                // Our topics start with '_' and then the namespace; transactional ids start with the namespace.
                "transactional.id", partition.topic().substring(1) + "." + partition.partition(),
                "transaction.timeout.ms", 60_000,
                "max.block.ms", 20_000,
                "linger.ms", 50,
                "buffer.memory", 2L * Broker.MAX_RECORD_BYTES));
    }

    /** Becomes the shard's only writer. Blocks until the earlier owner's open transaction, if any, has ended. */
    public static ShardLog claim(Broker broker, String ownTopic, int shard) {
        var log = new ShardLog(broker, new TopicPartition(ownTopic, shard));
        try {
            log.producer.initTransactions();
            return log;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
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
    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    public void send(ProducerRecord<byte[], byte[]> record) {
        if (!inTransaction) {
            producer.beginTransaction();
            inTransaction = true;
        }
        producer.send(record);
    }

    /** Makes everything since the last commit durable and visible, all of it or none. */
    public void commit() {
        if (inTransaction) {
            producer.commitTransaction();
            inTransaction = false;
        }
    }

    /** Leaves an open transaction for the next owner's claim to abort. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    /** Receives a shard's entries. A later entry replaces an earlier one with the same key; null means deleted. */
    public interface Entries {
        void accept(byte[] key, byte @Nullable [] value);
    }
}
