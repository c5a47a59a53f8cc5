package dev.jetlane.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.refusal.Refused;
import dev.jetlane.refusal.Refused.Reason;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Records;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.Signer;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers the publishes of one slot of idempotency keys, in a partition of a topic of ours. A publish and its receipt
 * are one transaction, under a transactional id that all gateways share for the slot. So the broker lets one of them
 * write at a time, and whoever takes the slot over first aborts what a crashed gateway left open, and then reads the
 * receipts that it has not seen. Thread-safe.
 */
final class ReceiptLog implements AutoCloseable {
    static final int SLOTS = 16;
    static final int REMEMBERED_PER_SLOT = 8_000;

    private static final Logger LOG = LoggerFactory.getLogger(ReceiptLog.class);
    private static final String FORMAT = "1";
    private static final Duration RETENTION = Duration.ofDays(1);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Map<String, String> TOPIC_SETTINGS = Map.of(
            "cleanup.policy", "delete",
            "retention.ms", String.valueOf(RETENTION.toMillis()),
            "retention.bytes", String.valueOf(32 << 20),
            "segment.bytes", String.valueOf(16 << 20));

    private final Broker broker;
    private final TopicPartition partition;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final Map<String, String> receipts = new LinkedHashMap<>();
    private volatile @Nullable Producer<byte[], byte[]> claim;
    private volatile boolean closed;
    private long readUpTo;

    ReceiptLog(Broker broker, int slot) {
        this.broker = broker;
        this.partition = new TopicPartition(broker.namespace().ownTopic("publish-receipts"), slot);
    }

    Receipt publishOnce(IdempotentPublish publish) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        takeTurn();
        try {
            for (int round = 0; ; round++) {
                long started = System.nanoTime();
                try {
                    return recallOrPublish(publish);
                } catch (KafkaException | BrokerUnavailable | Refused e) {
                    if (!lostClaim(e) || System.nanoTime() > deadline) {
                        throw e;
                    }
                    // A claim that was lost while idle is taken back at once. In a race, the rival gets time to finish.
                    long spent = System.nanoTime() - started;
                    Waiting.pause(Duration.ofNanos(ThreadLocalRandom.current().nextLong(1 + 4 * spent * round)));
                }
            }
        } finally {
            turn.unlock();
        }
    }

    private Receipt recallOrPublish(IdempotentPublish publish) {
        Producer<byte[], byte[]> producer = claim;
        if (producer == null && !receipts.containsKey(publish.name())) {
            producer = claim();
        }
        if (producer == null || receipts.containsKey(publish.name())) {
            return recall(publish);
        }
        try {
            return write(producer, publish);
        } catch (RuntimeException e) {
            abandon(producer, e);
            throw e;
        }
    }

    private Receipt recall(IdempotentPublish publish) {
        String[] fields = requireNonNull(receipts.get(publish.name())).split(" ");
        if (Long.parseLong(fields[1]) != publish.checksum()) {
            throw Refused.conflict("This idempotency key was used for other events; use a new key for each publish");
        }
        return new Receipt(publish.events().size(), Position.parse(fields[2]));
    }

    private Receipt write(Producer<byte[], byte[]> producer, IdempotentPublish publish) {
        producer.beginTransaction();
        Receipt receipt = PendingPublish.await(PendingPublish.start(producer, publish.topic(), publish.events()));
        String stored = FORMAT + " " + publish.checksum() + " " + receipt.position();
        Future<RecordMetadata> written = producer.send(broker.signer(partition.topic())
                .sign(partition.partition(), publish.name().getBytes(UTF_8), stored.getBytes(UTF_8)));
        producer.commitTransaction();
        readUpTo = broker.topics().await(written).offset() + 1;
        remember(publish.name(), stored);
        return receipt;
    }

    private Producer<byte[], byte[]> claim() {
        if (closed) {
            throw new IllegalStateException("The publisher is closed");
        }
        broker.topics().ensure(partition.topic(), SLOTS, TOPIC_SETTINGS);
        var settings = new HashMap<>(PendingPublish.PRODUCER_SETTINGS);
        settings.put("transactional.id", broker.namespace().clientId("publish." + partition.partition()));
        // Readers of the topic wait this long behind a crashed gateway, unless its caller tries again sooner.
        settings.put("transaction.timeout.ms", 20_000);
        settings.put("buffer.memory", (long) Broker.MAX_RECORD_BYTES);
        settings.put("batch.size", 64 << 10);
        Producer<byte[], byte[]> producer = broker.producer(settings);
        try {
            producer.initTransactions();
            readNewReceipts();
        } catch (RuntimeException e) {
            producer.close(Duration.ZERO);
            throw e;
        }
        claim = producer;
        return producer;
    }

    private void readNewReceipts() {
        Signer signer = broker.signer(partition.topic());
        readUpTo = Records.read(broker, partition, readUpTo, record -> {
            if (signer.isGenuine(record) && record.value() != null) {
                String stored = new String(record.value(), UTF_8);
                if (stored.startsWith(FORMAT + " ")) {
                    remember(new String(record.key(), UTF_8), stored);
                }
            }
            return true;
        });
    }

    private void remember(String name, String stored) {
        receipts.put(name, stored);
        if (receipts.size() > REMEMBERED_PER_SLOT) {
            receipts.remove(receipts.keySet().iterator().next());
        }
    }

    /** Aborting spares the topic's readers a wait, but a broker that is silent would only delay the refusal. */
    private void abandon(Producer<byte[], byte[]> producer, RuntimeException failure) {
        claim = null;
        try {
            if (BrokerRefusals.translate(partition.topic(), failure).reason() != Reason.UNAVAILABLE) {
                producer.abortTransaction();
            }
        } catch (KafkaException | IllegalStateException e) {
            LOG.debug("Left a transaction in {} for the next claim to end", partition, e);
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** Brokers word this in several ways, by where in the transaction the rival's claim or an idle week struck. */
    private static boolean lostClaim(Throwable failure) {
        return ShardLog.isFenced(failure)
                || Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                        .anyMatch(cause -> cause instanceof InvalidPidMappingException
                                || cause instanceof InvalidTxnStateException
                                || cause instanceof TransactionAbortableException);
    }

    private void takeTurn() {
        try {
            if (!turn.tryLock(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw PendingPublish.crowded();
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        Producer<byte[], byte[]> producer = claim;
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
    }
}
