package dev.jetlane.engine.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.LetterCursor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One writer's dead letters since its last staging, and where it stands in their topic. */
final class UnstagedLetters {

    /** Items should wait for a staging from this many bytes of dead letters on. */
    private static final long FULL_BYTES = 8 << 20;

    private List<Letter> letters = new ArrayList<>();
    private long bytes;
    private LetterCursor cursor;
    private LetterCursor cursorOnRewind;

    UnstagedLetters(LetterCursor start) {
        cursor = start;
        cursorOnRewind = start;
    }

    /** Writers add letters side by side, so their topic does not keep the order of the source. This does. */
    static Stream<Map.Entry<Long, Letter>> inSourceOrder(Map<Long, Letter> byOffset) {
        return byOffset.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparingInt(
                                (Letter letter) -> letter.source().input())
                        .thenComparingInt(letter -> letter.source().partition())
                        .thenComparingLong(letter -> letter.source().arrival().offset())));
    }

    void add(Letter letter) {
        byte[] value = letter.source().value();
        letters.add(letter);
        bytes += 256 + 2L * letter.reason().length() + (value == null ? 0 : value.length);
    }

    void addAbandoned(Entry failed) {
        var slice = new SourceRecord(
                0, 0, Letter.NO_PARTITION, -1, failed.slice(), failed.key().getBytes(UTF_8), null);
        add(new Letter(slice, failed.notes().failure() + "; its state is no longer kept, so a replay cannot make it"));
    }

    boolean isFull() {
        return bytes >= FULL_BYTES;
    }

    LetterCursor cursor() {
        return cursor;
    }

    /** A rewind does not take an order back. */
    void follow(LetterCursor order) {
        cursor = order;
        cursorOnRewind = order;
    }

    void reach(long position) {
        cursor = cursor.at(position);
    }

    void rewind() {
        cursor = cursorOnRewind;
        letters = new ArrayList<>();
        bytes = 0;
    }

    List<Letter> stage() {
        List<Letter> staged = letters;
        cursorOnRewind = cursor;
        rewind();
        return staged;
    }
}
