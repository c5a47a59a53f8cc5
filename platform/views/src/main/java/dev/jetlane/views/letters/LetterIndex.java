package dev.jetlane.views.letters;

import dev.jetlane.engine.stored.LetterCursor;
import dev.jetlane.state.Broker;
import dev.jetlane.state.TopicInfo;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a version's letters are in their topic, so that they can be counted by the same rule as they are listed, whatever
 * has expired. Each call reads only what is new. Thread-safe; calls block.
 */
public final class LetterIndex {
    private final Broker broker;
    private final LetterTopic topic;
    private String topicId = "";
    private long readTo;
    private long[] offsets = {};
    private long[] timestamps = {};
    private int size;

    public LetterIndex(Broker broker, LetterTopic topic) {
        this.broker = broker;
        this.topic = topic;
    }

    /** The open letters before an offset. */
    synchronized long count(LetterCursor cursor, long before) {
        follow(cursor);
        return IntStream.range(0, size).filter(i -> offsets[i] < before).count();
    }

    /** The oldest record timestamp among the letters that may still be replayed; {@link Long#MAX_VALUE} for none. */
    public synchronized long oldest(LetterCursor cursor) {
        follow(cursor);
        return cursor.isReplaying()
                ? Long.MIN_VALUE
                : IntStream.range(0, size).mapToLong(i -> timestamps[i]).min().orElse(Long.MAX_VALUE);
    }

    /** Leaves exactly the open letters in the arrays. */
    private void follow(LetterCursor cursor) {
        String id = topic.describe().map(TopicInfo::id).orElse("");
        if (!id.equals(topicId)) {
            topicId = id;
            readTo = 0;
            size = 0;
        }
        if (id.isEmpty()) {
            return;
        }
        long from = Math.max(
                cursor.openFrom(id),
                broker.topics().starts(List.of(topic.partition())).getOrDefault(topic.partition(), 0L));
        int gone =
                (int) IntStream.range(0, size).takeWhile(i -> offsets[i] < from).count();
        if (gone > 0) {
            offsets = Arrays.copyOfRange(offsets, gone, size);
            timestamps = Arrays.copyOfRange(timestamps, gone, size);
            size -= gone;
        }
        readTo = topic.read(Math.max(from, readTo), found -> {
            add(found);
            return true;
        });
    }

    private void add(LetterTopic.Found found) {
        if (size == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * size + 16);
            timestamps = Arrays.copyOf(timestamps, offsets.length);
        }
        offsets[size] = found.offset();
        timestamps[size++] = found.letter().timestamp();
        readTo = found.offset() + 1;
    }
}
