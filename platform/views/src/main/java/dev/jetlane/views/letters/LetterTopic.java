package dev.jetlane.views.letters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.shard.Letter;
import dev.jetlane.engine.stored.LetterCursor;
import dev.jetlane.engine.stored.RecordDigest;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import dev.jetlane.state.StoredLetter;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.layout.ViewId;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Writes and reads one version's letters in the view's dead-letter topic. Thread-safe. */
public final class LetterTopic {
    /** The record's {@link SourceRecord#epoch}. Letters of stored format 1 lack it. */
    private static final String EPOCH = "jetlane.epoch";

    private static final String ITEM = "jetlane.item";

    /** What the names of the record's own headers are put behind. */
    private static final String OWN_HEADER = "jetlane.header.";

    private final Broker broker;
    private final String name;
    private final String owner;

    /** One of this version's letters. */
    public record Found(long offset, StoredLetter letter, int epoch, Map<String, String> headers, String item) {
        public Letter in(List<String> inputs) {
            int input = Math.max(0, inputs.indexOf(letter.topic()));
            return new Letter(
                    new SourceRecord(
                            input,
                            epoch,
                            letter.partition(),
                            letter.offset(),
                            letter.timestamp(),
                            letter.key(),
                            letter.value(),
                            headers,
                            item),
                    letter.reason());
        }
    }

    public LetterTopic(Broker broker, ViewId id) {
        this.broker = broker;
        this.name = broker.namespace().deadLetterTopic(id.name());
        this.owner = id.toString();
    }

    public static boolean isOfFormat1(ConsumerRecord<byte[], byte[]> record) {
        return record.headers().lastHeader(EPOCH) == null;
    }

    public TopicInfo ensure() {
        return StoredLetter.ensureTopic(broker, name);
    }

    Optional<TopicInfo> describe() {
        return broker.topics().describe(name);
    }

    public TopicPartition partition() {
        return new TopicPartition(name, 0);
    }

    String owner() {
        return owner;
    }

    public ProducerRecord<byte[], byte[]> record(Letter letter, List<String> inputs) {
        SourceRecord source = letter.source();
        ProducerRecord<byte[], byte[]> record = new StoredLetter(
                        owner,
                        inputs.get(source.input()),
                        source.partition(),
                        source.offset(),
                        source.timestamp(),
                        source.key(),
                        source.value(),
                        letter.reason())
                .toRecord(name);
        record.headers().add(EPOCH, Integer.toString(source.epoch()).getBytes(UTF_8));
        if (!source.item().isEmpty()) {
            record.headers().add(ITEM, source.item().getBytes(UTF_8));
        }
        source.headers().forEach((header, value) -> record.headers().add(OWN_HEADER + header, value.getBytes(UTF_8)));
        return record;
    }

    /** The headers whose names have a prefix, as text and without it. Of several with one name, the last holds. */
    public static Map<String, String> headersUnder(String prefix, ConsumerRecord<byte[], byte[]> record) {
        var headers = new HashMap<String, String>();
        for (Header header : record.headers()) {
            if (header.key().startsWith(prefix) && header.value() != null) {
                headers.put(header.key().substring(prefix.length()), new String(header.value(), UTF_8));
            }
        }
        return headers;
    }

    /** See {@link Records#read}. */
    @CanIgnoreReturnValue
    public long read(long from, Predicate<Found> reader) {
        return Records.read(
                broker,
                partition(),
                from,
                record -> own(record).map(reader::test).orElse(true));
    }

    private Optional<Found> own(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> headers = headersUnder("", record);
        String epoch = headers.getOrDefault(EPOCH, "");
        return StoredLetter.from(record)
                .filter(letter -> letter.owner().equals(owner) && epoch.matches("\\d{1,4}"))
                .map(letter -> new Found(
                        record.offset(),
                        letter,
                        Integer.parseInt(epoch),
                        headersUnder(OWN_HEADER, record),
                        headers.getOrDefault(ITEM, "")));
    }

    /** A cursor with nothing open before the topic's present end. */
    public LetterCursor cursorAtEnd() {
        String id = ensure().id();
        long end = broker.topics().writtenEnd(partition());
        return new LetterCursor(0, false, id, end, end, lastBefore(end));
    }

    /** Transactions leave offsets with no record, so it looks back further and further. */
    @Nullable
    RecordDigest lastBefore(long end) {
        var last = new AtomicReference<@Nullable RecordDigest>();
        for (long span = 8; last.get() == null; span *= 8) {
            Records.read(broker, partition(), Math.max(0, end - span), record -> {
                if (record.offset() < end) {
                    last.set(digest(record));
                }
                return record.offset() < end - 1;
            });
            if (span >= end) {
                break;
            }
        }
        return last.get();
    }

    /** Letters for equal records differ in their headers. */
    private static RecordDigest digest(ConsumerRecord<byte[], byte[]> record) {
        var headers = new ByteArrayOutputStream();
        record.headers().forEach(header -> headers.writeBytes(requireNonNullElse(header.value(), new byte[0])));
        return RecordDigest.of(record.offset(), record.timestamp(), headers.toByteArray(), record.value());
    }

    /** The cursor in the topic as it is now, which may have lost its end, been made again, or be a copy with other offsets. */
    public LetterCursor locate(LetterCursor cursor, TopicInfo topic) {
        RecordDigest last = cursor.last();
        long end =
                cursor.end() == 0 ? 0 : Math.min(cursor.end(), broker.topics().writtenEnd(partition()));
        if (!cursor.topicId().equals(topic.id())) {
            var found = new AtomicLong();
            if (last != null) {
                Records.read(broker, partition(), 0, record -> {
                    found.set(last.isCopyOf(digest(record)) ? record.offset() + 1 : 0);
                    return found.get() == 0;
                });
            }
            if (last != null && cursor.isReplaying() && found.get() > 0 && found.get() != last.offset() + 1) {
                throw new IllegalStateException(
                        "The topic %s was copied during a replay; copy it again once that has ended".formatted(name));
            }
            end = found.get();
        }
        long position = cursor.isReplaying() ? Math.min(cursor.position(), end) : end;
        return new LetterCursor(cursor.order(), cursor.replay(), cursor.sift(), topic.id(), position, end, last);
    }
}
