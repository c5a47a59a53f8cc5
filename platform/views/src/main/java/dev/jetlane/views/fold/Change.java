package dev.jetlane.views.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A key's new stored form.
 *
 * @param slice the start of the window's slice; {@link #NO_SLICE} in a view
 * @param entry see {@link Entry}; null where the key is gone
 */
public record Change(String key, long slice, byte @Nullable [] entry) {
    static final long NO_SLICE = Long.MIN_VALUE;

    private static final byte ROW = 'r';
    private static final byte SLICE = 'w';

    public static Change fromLog(byte[] logKey, byte @Nullable [] entry) {
        int start = logKey[0] == ROW ? 1 : 1 + Long.BYTES;
        long slice = logKey[0] == ROW ? NO_SLICE : ByteBuffer.wrap(logKey).getLong(1);
        return new Change(new String(logKey, start, logKey.length - start, UTF_8), slice, entry);
    }

    public byte[] logKey() {
        byte[] text = key.getBytes(UTF_8);
        ByteBuffer prefix = slice == NO_SLICE
                ? ByteBuffer.allocate(1 + text.length).put(ROW)
                : ByteBuffer.allocate(1 + Long.BYTES + text.length).put(SLICE).putLong(slice);
        return prefix.put(text).array();
    }
}
