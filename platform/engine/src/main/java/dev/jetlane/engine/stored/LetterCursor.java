package dev.jetlane.engine.stored;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a version stands in its dead-letter topic. Its letters from {@code end} on are open. Those from {@code position}
 * up to {@code end} have been ordered to be replayed, and have not been yet.
 *
 * @param order counts the replays, sifts and discards
 * @param replay whether the latest of these goes through the letters, as all but a discard do
 * @param sift whether it only writes them again, without those of erased keys
 * @param last the last record before the end, by which the end is found in a copy of the topic
 */
public record LetterCursor(
        long order,
        boolean replay,
        boolean sift,
        String topicId,
        long position,
        long end,
        @Nullable RecordDigest last) implements Serializable {
    public static final LetterCursor START = new LetterCursor(0, false, "", 0, 0, null);

    /** For a replay or a discard. */
    public LetterCursor(
            long order, boolean replay, String topicId, long position, long end, @Nullable RecordDigest last) {
        this(order, replay, false, topicId, position, end, last);
    }

    public boolean isReplaying() {
        return position < end;
    }

    public LetterCursor at(long reached) {
        return new LetterCursor(order, replay, sift, topicId, reached, end, last);
    }

    /** Where the open letters begin in the topic with this id. */
    public long openFrom(String presentTopicId) {
        return topicId.equals(presentTopicId) ? end : 0;
    }

    public LetterCursor furthest(LetterCursor other) {
        return isBefore(other) ? other : this;
    }

    public LetterCursor least(LetterCursor other) {
        return isBefore(other) ? this : other;
    }

    private boolean isBefore(LetterCursor other) {
        return order != other.order ? order < other.order : position < other.position;
    }
}
