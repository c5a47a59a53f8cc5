package dev.jetlane.engine.stored;

import dev.jetlane.api.Arrival;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is stored for one key of a view, or for one key and slice of a window. Keeping the row lets a restore fill the
 * map without running any of the application's code.
 *
 * @param slice a window's slice, or a kind of entry that an operator keeps for itself; {@link #NO_SLICE} for one that may have a row
 * @param stamp the time of the commit that last changed it
 * @param row {@link #HEADROOM} spare bytes, and then JSON
 */
public record Entry(String key, long slice, long stamp, byte @Nullable [] row, byte @Nullable [] state, Notes notes) {
    public static final long NO_SLICE = Long.MIN_VALUE;

    /** Room for the map's own header, so that the map and the shard can share a row's array. */
    public static final int HEADROOM = 12;

    /** Roughly what the objects around an entry's bytes take. */
    private static final int OVERHEAD = 200;

    private static final int TIMER_OVERHEAD = 40;

    /**
     * What few entries have.
     *
     * @param deletion the record that last deleted the key
     * @param failure why the state gives no row or result
     * @param revision how often the slice's result has been corrected
     */
    public record Notes(
            @Nullable Arrival deletion, @Nullable String failure, int revision, List<Timer> timers) {
        public static final Notes NONE = new Notes(null, null, 0, List.of());
        private static final int MAX_FAILURE = 1000;

        public static Notes of(@Nullable Arrival deletion, @Nullable String failure, int revision) {
            return deletion == null && failure == null && revision == 0
                    ? NONE
                    : new Notes(deletion, shortened(failure), revision, List.of());
        }

        /** A timer's failure is the entry's too. */
        public Notes with(List<Timer> own) {
            if (own.equals(timers)) {
                return this;
            }
            String failed = own.stream()
                    .map(Timer::failure)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(failure);
            return new Notes(deletion, shortened(failed), revision, own);
        }

        public Notes withFailure(@Nullable String reason) {
            return of(deletion, reason, revision).with(timers);
        }

        private static @Nullable String shortened(@Nullable String failure) {
            return failure == null ? null : failure.substring(0, Math.min(failure.length(), MAX_FAILURE));
        }
    }

    public static Entry removal(String key, long slice, long stamp) {
        return new Entry(key, slice, stamp, null, null, Notes.NONE);
    }

    /** JSON in the form of {@link #row}. */
    public static byte[] asRow(byte[] json) {
        byte[] row = new byte[HEADROOM + json.length];
        System.arraycopy(json, 0, row, HEADROOM, json.length);
        return row;
    }

    public boolean isRemoval() {
        return state == null && notes.deletion() == null;
    }

    public byte @Nullable [] json() {
        return row == null ? null : Arrays.copyOfRange(row, HEADROOM, row.length);
    }

    /** Whether the other has the same row, or like this one has none. */
    public boolean showsSameRow(@Nullable Entry other) {
        byte[] theirs = other == null ? null : other.row;
        return (row == null || theirs == null)
                ? (row == null && theirs == null)
                : Arrays.equals(row, HEADROOM, row.length, theirs, HEADROOM, theirs.length);
    }

    public int rowLength() {
        return row == null ? 0 : row.length - HEADROOM;
    }

    /** About what it takes in memory, and never less than it takes in a block. */
    public int size() {
        int text = key.length() + (notes.failure() == null ? 0 : notes.failure().length());
        for (Timer timer : notes.timers()) {
            text += TIMER_OVERHEAD
                    + timer.name().length()
                    + (timer.failure() == null ? 0 : timer.failure().length());
        }
        return OVERHEAD + 3 * text + rowLength() + (state == null ? 0 : state.length);
    }
}
