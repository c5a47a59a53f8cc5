package dev.jetlane.views.erasure;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.erasure.ErasedKeys;
import dev.jetlane.engine.erasure.Erasure;
import dev.jetlane.engine.erasure.KeyDigests;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import dev.jetlane.state.Signer;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import tools.jackson.databind.json.JsonMapper;

/**
 * The erasures of a view's name, which outlive its versions. A name from which nothing was erased has no topic. An
 * erasure's number is its offset plus one. Each call blocks. Thread-safe.
 */
public final class ErasureLog {

    /** Each writer of each version holds them all in memory. */
    public static final int MAX_ERASURES = 250_000;

    private static final byte[] FORMAT = {'1'};
    private static final int WRITE_TIMEOUT_MILLIS = 10_000;

    private final Broker broker;
    private final String view;
    private final TopicPartition partition;

    public ErasureLog(Broker broker, String view) {
        this.broker = broker;
        this.view = view;
        this.partition = new TopicPartition(broker.namespace().ownTopic("erasures." + view), 0);
    }

    /** Records that the key's events, as far as these topics hold them by now, no longer count. Returns the number. */
    public long append(String key, Collection<String> topics) {
        broker.topics().ensure(partition.topic(), 1, Topics.KEPT);
        if (broker.topics().writtenEnd(partition) >= MAX_ERASURES) {
            throw Refused.conflict(
                    "'%s' has had %d erasures, which is the limit; clean its topics, and deploy it under another name",
                    view, MAX_ERASURES);
        }
        var erasure = new Erasure(digests().subject(key), System.currentTimeMillis(), endsOf(topics));
        Producer<byte[], byte[]> producer =
                broker.producer(Map.of("linger.ms", 0, "max.block.ms", WRITE_TIMEOUT_MILLIS));
        try {
            var record = broker.signer(partition.topic())
                    .sign(0, FORMAT, JsonMapper.shared().writeValueAsBytes(erasure));
            return broker.topics().await(producer.send(record)).offset() + 1;
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private Map<String, Erasure.TopicEnd> endsOf(Collection<String> topics) {
        var ends = new TreeMap<String, Erasure.TopicEnd>();
        for (TopicInfo topic : broker.topics().describe(topics).values()) {
            Map<TopicPartition, Long> written =
                    broker.topics().await(broker.topics().askWrittenEnds(topic.topicPartitions()));
            List<Long> offsets = topic.topicPartitions().stream()
                    .map(one -> requireNonNull(written.get(one)))
                    .toList();
            ends.put(topic.name(), new Erasure.TopicEnd(topic.id(), topic.hasId(), offsets));
        }
        return ends;
    }

    public ErasedKeys read() {
        var keys = new ErasedKeys(digests(), broker.records());
        readOn(keys);
        return keys;
    }

    /** Adds those that have come since the keys were last read. */
    public void readOn(ErasedKeys keys) {
        if (broker.topics().describe(partition.topic()).isEmpty()) {
            return;
        }
        Signer signer = broker.signer(partition.topic());
        Records.read(broker, partition, keys.latest(), record -> {
            if (signer.isGenuine(record)) {
                if (!Arrays.equals(record.key(), FORMAT)) {
                    throw new IllegalStateException(
                            "An erasure of '%s' is from a newer Jetlane; upgrade this member".formatted(view));
                }
                keys.add(record.offset() + 1, JsonMapper.shared().readValue(record.value(), Erasure.class));
            }
            return true;
        });
    }

    /** One key has another digest in each view, so that nobody can tell that two erasures are of the same person. */
    private KeyDigests digests() {
        return new KeyDigests(broker.secret().derive("erasures of " + view));
    }
}
