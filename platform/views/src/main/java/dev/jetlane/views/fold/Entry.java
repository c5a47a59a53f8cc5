package dev.jetlane.views.fold;

import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * The stored form of one key's state: a format byte, the stamp of its commit, the row's length, the row as JSON, and
 * the state. Keeping the row lets a restore fill the map without running any of the application's code.
 */
public final class Entry {
    static final int MAX_ROW_BYTES = 1 << 20;
    static final int MAX_STATE_BYTES = 2 << 20;
    static final byte[] NO_ROW = {};

    private static final byte FORMAT = 1;
    private static final int HEADER = 1 + Long.BYTES + Integer.BYTES;

    private Entry() {}

    static byte[] of(long stamp, byte[] row, byte[] state) {
        if (row.length > MAX_ROW_BYTES || state.length > MAX_STATE_BYTES) {
            throw new Unreadable("The row would have %d bytes and its state %d; the limits are %d and %d"
                    .formatted(row.length, state.length, MAX_ROW_BYTES, MAX_STATE_BYTES));
        }
        return ByteBuffer.allocate(HEADER + row.length + state.length)
                .put(FORMAT)
                .putLong(stamp)
                .putInt(row.length)
                .put(row)
                .put(state)
                .array();
    }

    public static long stamp(byte[] entry) {
        if (entry[0] != FORMAT) {
            throw new IllegalStateException(
                    "Row format %d is from a newer Jetlane; upgrade this member".formatted(entry[0]));
        }
        return ByteBuffer.wrap(entry).getLong(1);
    }

    static int rowLength(byte[] entry) {
        return ByteBuffer.wrap(entry).getInt(1 + Long.BYTES);
    }

    /** The row's JSON; empty where the key has a state but no row. */
    public static ByteBuffer row(byte[] entry) {
        return ByteBuffer.wrap(entry, HEADER, rowLength(entry));
    }

    /** Turns another version's entries into this one's: it reads each state as its own, and makes the row anew. */
    public static UnaryOperator<byte[]> converter(ViewSpec<?, ?> spec, Binding binding) {
        Folder<?, ?> folder = Folders.of(spec, binding);
        return entry -> {
            try {
                return convert(entry, folder);
            } catch (Throwable e) {
                throw new IllegalArgumentException(
                        "View '%s' %s cannot carry the old rows over; it must fold in the same way, into a state with the same fields. %s"
                                .formatted(
                                        spec.name(),
                                        spec.version(),
                                        Failures.asUnreadable("Reading a state", e)
                                                .reason()),
                        e);
            }
        };
    }

    private static <S> byte[] convert(byte[] entry, Folder<?, S> folder) {
        S state = folder.decode(state(entry));
        byte[] row = folder.row(state);
        return row == null ? entry : of(stamp(entry), row, folder.encode(state));
    }

    static byte[] state(byte[] entry) {
        return Arrays.copyOfRange(entry, HEADER + rowLength(entry), entry.length);
    }
}
