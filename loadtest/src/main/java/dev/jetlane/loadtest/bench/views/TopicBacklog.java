package dev.jetlane.loadtest.bench.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.stack.Kafka;
import dev.jetlane.loadtest.stack.Unchecked;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Creates a topic, and writes rounds of events to it as an outside producer would. */
final class TopicBacklog {
    static final int PARTITIONS = 4;

    /** A prime, so that stepping by it visits every key once, in no helpful order. */
    private static final long STRIDE = 1_000_000_007L;

    private static final Map<String, ?> BULK =
            Map.of("batch.size", 256 << 10, "linger.ms", 50, "send.buffer.bytes", -1);

    private final Kafka kafka;
    private final EventRounds events;
    private final int keys;
    private final boolean keyed;
    private final int partitions;

    /** Records that are not keyed leave the choice of partition to the producer. */
    TopicBacklog(Kafka kafka, EventRounds events, int keys, boolean keyed) {
        this(kafka, events, keys, keyed, PARTITIONS);
    }

    TopicBacklog(Kafka kafka, EventRounds events, int keys, boolean keyed, int partitions) {
        this.partitions = partitions;
        this.kafka = kafka;
        this.events = events;
        this.keys = keys;
        this.keyed = keyed;
        kafka.createTopic(events.topic(), partitions);
    }

    /** The record at a place in a round. */
    ProducerRecord<byte[], byte[]> record(int place, int round) {
        int key = keyAt(place, keys);
        return new ProducerRecord<>(
                events.topic(), keyed ? events.key(key).getBytes(UTF_8) : null, events.value(key, round));
    }

    static int keyAt(int place, int keys) {
        return (int) (place * STRIDE % keys);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An event that is lost fails the check of the answers.
    void write(int fromRound, int toRound) {
        try (Producer<byte[], byte[]> producer = kafka.producer(BULK)) {
            for (int round = fromRound; round < toRound; round++) {
                for (int place = 0; place < keys; place++) {
                    producer.send(record(place, round));
                }
            }
        }
    }

    /**
     * Writes behind an open transaction and then aborts that, so that a warm, running reader of committed records
     * meets the whole backlog at one moment and never competes with the producer.
     *
     * @return that moment
     */
    Instant writeAtOnce(int fromRound, int toRound) {
        int timeout = (int) Duration.ofMinutes(15).toMillis();
        try (Producer<byte[], byte[]> gate =
                kafka.producer(Map.of("transactional.id", "gate", "transaction.timeout.ms", timeout))) {
            gate.initTransactions();
            gate.beginTransaction();
            for (int partition = 0; partition < partitions; partition++) {
                var record = new ProducerRecord<byte[], byte[]>(events.topic(), partition, null, new byte[0]);
                Unchecked.run(() -> gate.send(record).get());
            }
            write(fromRound, toRound);
            Instant opened = Instant.now();
            gate.abortTransaction();
            return opened;
        }
    }
}
