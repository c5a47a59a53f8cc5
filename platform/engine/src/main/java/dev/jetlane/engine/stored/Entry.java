package dev.jetlane.engine.stored;

import dev.jetlane.api.Arrival;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What is stored for one key of a view, or for one key and slice of a window. Keeping the row lets a restore fill the
 * map without running any of the application's code.
 *
 * @param slice the slice's start, or {@link #NO_SLICE}
 * @param stamp the time of the commit that last changed it
 * @param row {@link #HEADROOM} spare bytes, and then JSON
 */
public record Entry(String key, long slice, long stamp, byte @Nullable [] row, byte @Nullable [] state, Notes notes) {
    public static final long NO_SLICE = Long.MIN_VALUE;

    /** Room for the map's own header, so that the map and the shard can share a row's array. */
    public static final int HEADROOM = 12;

    /** Roughly what the objects around an entry's bytes take. */
    private static final int OVERHEAD = 200;

    /**
     * What few entries have.
     *
     * @param deletion the record that last deleted the key
     * @param failure why the state gives no row or result
     * @param revision how often the slice's result has been corrected
     */
    public record Notes(
            @Nullable Arrival deletion, @Nullable String failure, int revision) {
        public static final Notes NONE = new Notes(null, null, 0);
        private static final int MAX_FAILURE = 1000;

        public static Notes of(@Nullable Arrival deletion, @Nullable String failure, int revision) {
            String shortened = failure == null ? null : failure.substring(0, Math.min(failure.length(), MAX_FAILURE));
            return deletion == null && failure == null && revision == 0
                    ? NONE
                    : new Notes(deletion, shortened, revision);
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

    public int rowLength() {
        return row == null ? 0 : row.length - HEADROOM;
    }

    /** About what it takes in memory, and never less than it takes in a block. */
    public int size() {
        int text = key.length() + (notes.failure() == null ? 0 : notes.failure().length());
        return OVERHEAD + 3 * text + rowLength() + (state == null ? 0 : state.length);
    }
}
