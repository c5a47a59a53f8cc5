package dev.jetlane.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.internals.KafkaPolicy;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import dev.jetlane.state.Signer;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How far a pipeline's sources have come, in a compacted topic of its own. A record's key is {@code TOPIC PARTITION
 * SOURCE}, and its value {@code POSITION TOPIC-ID}, where the id is {@code -} for a topic that this broker lacks. A key
 * with no space names a note, whose value is text. Each call blocks, and reads only what is new. One thread.
 */
final class StoredPositions {
    private static final String NO_ID = "-";

    private final Broker broker;
    private final String topic;
    private final Signer signer;
    private final Map<String, String> topicIds = new HashMap<>();
    private final Map<SourcePartition, Bookmark> latest = new HashMap<>();
    private final Map<String, String> notes = new HashMap<>();
    private long read;

    private record SourcePartition(String source, TopicPartition partition) {}

    private record Bookmark(long position, String topicId) {}

    StoredPositions(Broker broker, PipelineId pipeline) {
        this.broker = broker;
        this.topic = pipeline.positionsTopic(broker.namespace());
        this.signer = broker.signer(topic);
    }

    void create() {
        broker.topics().ensure(topic, 1, Topics.COMPACTED);
    }

    /** Null where it has never read the partition. A topic that was deleted and made again starts over. */
    @Nullable
    Long find(String source, TopicPartition partition) {
        catchUp();
        Bookmark bookmark = latest.get(new SourcePartition(source, partition));
        if (bookmark == null) {
            return null;
        }
        return fits(bookmark, partition.topic()) ? bookmark.position() : KafkaPolicy.BEGINNING;
    }

    /** Whether records were read from a topic of this name that has been deleted since. */
    boolean outlived(String name) {
        catchUp();
        return latest.entrySet().stream()
                .filter(one -> one.getKey().partition().topic().equals(name))
                .anyMatch(one -> one.getValue().position() > 0 && !fits(one.getValue(), name));
    }

    private boolean fits(Bookmark bookmark, String name) {
        return bookmark.topicId().equals(NO_ID) || bookmark.topicId().equals(idOf(name));
    }

    Optional<String> note(String name) {
        catchUp();
        return Optional.ofNullable(notes.get(name));
    }

    ProducerRecord<byte[], byte[]> toNote(String name, String text) {
        return signer.sign(0, name.getBytes(UTF_8), text.getBytes(UTF_8));
    }

    ProducerRecord<byte[], byte[]> toRecord(String source, TopicPartition partition, long position) {
        String key = partition.topic() + " " + partition.partition() + " " + source;
        return signer.sign(0, key.getBytes(UTF_8), (position + " " + idOf(partition.topic())).getBytes(UTF_8));
    }

    /** The offsets of these topics that no snapshot has passed yet. Those that this broker lacks count nothing. */
    long lag(List<String> topics) {
        catchUp();
        var slowest = new HashMap<TopicPartition, Long>();
        latest.forEach((key, bookmark) -> slowest.merge(key.partition(), bookmark.position(), Math::min));
        List<TopicPartition> partitions = broker.topics().describe(topics).values().stream()
                .flatMap(found -> found.topicPartitions().stream())
                .toList();
        Map<TopicPartition, Long> starts = broker.topics().starts(partitions);
        return broker.topics().ends(partitions).entrySet().stream()
                .mapToLong(end -> Math.max(
                        0,
                        end.getValue()
                                - Math.max(
                                        requireNonNull(starts.get(end.getKey())),
                                        slowest.getOrDefault(end.getKey(), 0L))))
                .sum();
    }

    private String idOf(String name) {
        return topicIds.computeIfAbsent(
                name,
                any -> broker.topics()
                        .describe(name)
                        .filter(TopicInfo::hasId)
                        .map(TopicInfo::id)
                        .orElse(NO_ID));
    }

    private void catchUp() {
        if (read == 0 && broker.topics().describe(topic).isEmpty()) {
            return;
        }
        read = Records.read(broker, new TopicPartition(topic, 0), read, record -> {
            if (signer.isGenuine(record)) {
                take(new String(record.key(), UTF_8).split(" ", 3), new String(record.value(), UTF_8));
            }
            return true;
        });
    }

    private void take(String[] key, String text) {
        if (key.length == 1) {
            notes.put(key[0], text);
            return;
        }
        String[] value = text.split(" ", 2);
        latest.put(
                new SourcePartition(key[2], new TopicPartition(key[0], Integer.parseInt(key[1]))),
                new Bookmark(Long.parseLong(value[0]), value[1]));
    }
}
