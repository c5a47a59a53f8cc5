package dev.jetlane.views.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Arrival;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.operator.LatestFolder;
import dev.jetlane.engine.shard.Letter;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.Signer;
import dev.jetlane.state.StoredLetter;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.letters.LetterTopic;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Reads what stored format 1 kept for a view: its compacted state topic, and the records on their way between its shards. */
final class Format1 {
    private static final int REPLAYED_LETTER = -1;
    private static final byte CHECKPOINT = 'c';
    private static final byte ROW = 'r';

    /** One shard's checkpoint. Its positions are those of the source partitions that this shard read. */
    record Position(
            long stamp,
            String owner,
            String topicId,
            boolean outlivedTopic,
            Map<Integer, Long> positions,
            Map<Integer, Long> newest,
            long watermark,
            long forwardPosition,
            long[] received,
            long replayTopic,
            long replayPosition,
            long events,
            long deadLetters,
            long replayed,
            long missed) {}

    /** The position is null for a shard that never committed. */
    record OldShard(@Nullable Position position, Collection<Entry> entries) {}

    /** A letter, and whether its replay had been ordered. */
    record OpenLetter(Letter letter, boolean ordered) {}

    private record Name(String key, long slice) {}

    private Format1() {}

    static String stateTopic(Broker broker, ViewId id) {
        return id.topic(broker.namespace(), "state");
    }

    static String forwardTopic(Broker broker, ViewId id) {
        return id.topic(broker.namespace(), "forward");
    }

    static OldShard read(ShardLog log, boolean latest) {
        var newest = new AtomicReference<@Nullable Position>();
        var entries = new HashMap<Name, Entry>();
        log.restore((key, value) -> {
            if (key[0] != CHECKPOINT) {
                int start = key[0] == ROW ? 1 : 1 + Long.BYTES;
                var name = new Name(
                        new String(key, start, key.length - start, UTF_8),
                        key[0] == ROW ? Entry.NO_SLICE : ByteBuffer.wrap(key).getLong(1));
                if (value == null) {
                    entries.remove(name);
                } else {
                    entries.merge(
                            name,
                            entry(name, value, latest),
                            (held, read) -> read.stamp() < held.stamp() ? held : read);
                }
            } else if (value != null) {
                Position read = JsonMapper.shared().readValue(value, Position.class);
                newest.updateAndGet(held -> held == null || read.stamp() > held.stamp() ? read : held);
            }
        });
        return new OldShard(newest.get(), entries.values());
    }

    private static Entry entry(Name name, byte[] value, boolean latest) {
        ByteBuffer in = ByteBuffer.wrap(value).position(1);
        long stamp = in.getLong();
        byte[] json = requireNonNull(bytes(in));
        byte[] row = json.length == 0 ? null : Entry.asRow(json);
        if (!latest) {
            return new Entry(
                    name.key(),
                    name.slice(),
                    stamp,
                    row,
                    Arrays.copyOfRange(value, in.position(), value.length),
                    Entry.Notes.NONE);
        }
        var winner =
                new LatestFolder.Winner(in.getLong(), 0, new Arrival(in.getInt(), in.getLong(), in.getLong()), null);
        boolean deleted = in.get() == 1;
        return new Entry(
                name.key(),
                name.slice(),
                stamp,
                row,
                deleted ? null : winner.write(),
                Entry.Notes.of(deleted ? winner.arrival() : null, null, 0));
    }

    /**
     * The records that other shards had passed to this one, and that it had not taken. Each sender numbered its records. Letters
     * that were being replayed are left to {@link #openLetters}.
     */
    static List<SourceRecord> forwarded(
            Broker broker, ViewId id, int shard, int shards, @Nullable Position position, int epoch) {
        long[] received =
                position == null ? new long[shards] : position.received().clone();
        var records = new ArrayList<SourceRecord>();
        parcels(broker, id, shard, in -> {
            int sender = in.getInt();
            long first = in.position(in.position() + Long.BYTES).getLong();
            for (boolean next = sender != REPLAYED_LETTER && first == received[sender];
                    next && in.hasRemaining();
                    received[sender]++) {
                byte[] key = bytes(in);
                byte[] value = bytes(in);
                records.add(new SourceRecord(0, epoch, in.getInt(), in.getLong(), in.getLong(), key, value));
            }
        });
        return records;
    }

    /** The letters that had not been replayed, each once. Versions that were carried over shared one owner. */
    static List<OpenLetter> openLetters(
            Broker broker, ViewId id, List<Position> shards, @Nullable Position first, int epoch) {
        var topic = new LetterTopic(broker, id);
        String topicId = topic.ensure().id();
        long counted = shards.stream()
                .mapToLong(shard -> shard.deadLetters() - shard.replayed())
                .sum();
        String owner = first == null ? id.toString() : first.owner();
        boolean sameTopic = first == null || first.replayPosition() == 0 || first.replayTopic() == topicId.hashCode();
        long orderedUpTo = lastOrderedLetter(broker, id, topicId);
        var letters = new LinkedHashMap<List<Object>, OpenLetter>();

        Records.read(broker, topic.partition(), first != null && sameTopic ? first.replayPosition() : 0, record -> {
            StoredLetter.from(record)
                    .filter(letter ->
                            LetterTopic.isOfFormat1(record) && letter.owner().equals(owner))
                    .ifPresent(letter -> {
                        List<Object> origin = List.of(
                                letter.partition(), letter.offset(), letter.timestamp(), Arrays.hashCode(letter.key()));
                        letters.remove(origin);
                        letters.put(
                                origin,
                                new OpenLetter(
                                        new LetterTopic.Found(0, letter, epoch, Map.of(), "").in(List.of()),
                                        record.offset() <= orderedUpTo));
                    });
            return true;
        });
        // Where the cursor is lost, or the letters may be another version's, the count says how many are open.
        long open = sameTopic && owner.equals(id.toString()) ? letters.size() : Math.max(0, counted);
        return letters.values().stream()
                .skip(Math.max(0, letters.size() - open))
                .toList();
    }

    /** A replay sent each letter to the first shard, numbered by its offset, with the hash of its topic's id. */
    private static long lastOrderedLetter(Broker broker, ViewId id, String letterTopicId) {
        var last = new AtomicLong(-1);
        parcels(broker, id, 0, in -> {
            if (in.getInt() == REPLAYED_LETTER && in.getLong() == letterTopicId.hashCode()) {
                last.accumulateAndGet(in.getLong(), Math::max);
            }
        });
        return last.get();
    }

    /** From the start, since a copy of the topic has other offsets. Each is handed over after its format byte. */
    private static void parcels(Broker broker, ViewId id, int shard, Consumer<ByteBuffer> reader) {
        String topic = forwardTopic(broker, id);
        Signer signer = broker.signer(topic);
        if (broker.topics().describe(topic).isPresent()) {
            Records.read(broker, new TopicPartition(topic, shard), 0, parcel -> {
                if (parcel.value() != null && signer.isGenuine(parcel)) {
                    reader.accept(ByteBuffer.wrap(parcel.value()).position(1));
                }
                return true;
            });
        }
    }

    private static byte @Nullable [] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
