package dev.jetlane.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.refusal.Refused;
import dev.jetlane.refusal.Refused.Reason;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Records;
import dev.jetlane.state.ShardLog;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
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
 * receipts that it has not seen. The receipts stay in the broker; memory holds only an index of them. Thread-safe.
 */
final class ReceiptLog implements AutoCloseable {
    static final int SLOTS = 16;

    private static final Logger LOG = LoggerFactory.getLogger(ReceiptLog.class);
    private static final String FORMAT = "1";
    private static final Duration RETENTION = Duration.ofDays(1);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Map<String, String> TOPIC_SETTINGS = Map.of(
            "cleanup.policy",
            "delete",
            "retention.ms",
            String.valueOf(RETENTION.toMillis()),
            "retention.bytes",
            "-1",
            "segment.bytes",
            String.valueOf(16 << 20));

    private final Broker broker;
    private final TopicPartition partition;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final ReceiptIndex index = new ReceiptIndex(Runtime.getRuntime().maxMemory() / 6 / SLOTS);
    private volatile @Nullable Producer<byte[], byte[]> claim;
    private volatile boolean closed;
    private long readUpTo;
    private boolean tidyingIsDue;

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
        if (tidyingIsDue) {
            tidy();
        }
        Producer<byte[], byte[]> producer = claim;
        Optional<String> stored = find(publish);
        if (stored.isEmpty() && producer == null) {
            producer = claim();
            stored = find(publish);
        }
        if (producer == null || stored.isPresent()) {
            return recall(publish, stored.orElseThrow());
        }
        List<ProducerRecord<byte[], byte[]>> records =
                PendingPublish.records(broker.records(), publish.topic(), publish.events());
        try {
            return write(producer, publish, records);
        } catch (RuntimeException e) {
            abandon(producer, e);
            throw e;
        }
    }

    private Optional<String> find(IdempotentPublish publish) {
        byte[] name = publish.name().getBytes(UTF_8);
        var found = new ArrayList<String>();
        for (Records.Range range : index.candidates(name)) {
            Records.read(broker, partition, range.from(), record -> {
                if (Arrays.equals(record.key(), name)
                        && record.value() != null
                        && broker.signer(partition.topic()).isGenuine(record)) {
                    Optional.of(new String(record.value(), UTF_8))
                            .filter(stored -> stored.startsWith(FORMAT + " "))
                            .ifPresent(found::add);
                }
                return found.isEmpty() && range.contains(record.offset() + 1);
            });
            if (!found.isEmpty()) {
                break;
            }
        }
        return found.stream().findFirst();
    }

    private static Receipt recall(IdempotentPublish publish, String stored) {
        String[] fields = stored.split(" ");
        if (Long.parseLong(fields[1]) != publish.checksum()) {
            throw Refused.conflict("This idempotency key was used for other events; use a new key for each publish");
        }
        return new Receipt(publish.events().size(), Position.parse(fields[2]));
    }

    private Receipt write(
            Producer<byte[], byte[]> producer,
            IdempotentPublish publish,
            List<ProducerRecord<byte[], byte[]>> records) {
        producer.beginTransaction();
        Receipt receipt = PendingPublish.await(PendingPublish.start(producer, publish.topic(), records));
        String stored = FORMAT + " " + publish.checksum() + " " + receipt.position();
        Future<RecordMetadata> written = producer.send(broker.signer(partition.topic())
                .sign(partition.partition(), publish.name().getBytes(UTF_8), stored.getBytes(UTF_8)));
        producer.commitTransaction();
        readUpTo = broker.topics().await(written).offset() + 1;
        remember(publish.name().getBytes(UTF_8), readUpTo - 1);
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
        if (readUpTo > 0 && broker.topics().writtenEnd(partition) < readUpTo) {
            // The log has lost its tail, and its offsets will be used again.
            index.forgetBefore(Long.MAX_VALUE);
            readUpTo = 0;
        }
        readUpTo = Records.read(broker, partition, readUpTo, record -> {
            readUpTo = record.offset() + 1;
            if (record.key() != null) {
                remember(record.key(), record.offset());
            }
            return true;
        });
    }

    private void remember(byte[] name, long offset) {
        tidyingIsDue |= index.add(name, offset);
    }

    /** Only a busy slot needs this. A topic with a limit on its size would forget keys before their day is over. */
    private void tidy() {
        broker.topics().tryConfigure(partition.topic(), "retention.bytes", "-1");
        index.forgetBefore(broker.topics().starts(List.of(partition)).getOrDefault(partition, 0L));
        tidyingIsDue = false;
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
