package dev.jetlane.engine.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Packs a few byte arrays, any of which may be missing, into one. */
final class Parts {
    private Parts() {}

    static byte[] pack(List<byte @Nullable []> parts) {
        int size = 0;
        for (byte[] part : parts) {
            size += Integer.BYTES + (part == null ? 0 : part.length);
        }
        var out = ByteBuffer.allocate(size);
        for (byte[] part : parts) {
            out.putInt(part == null ? -1 : part.length).put(part == null ? new byte[0] : part);
        }
        return out.array();
    }

    static byte @Nullable [] get(byte @Nullable [] packed, int index) {
        if (packed == null) {
            return null;
        }
        var in = ByteBuffer.wrap(packed);
        int length = in.getInt();
        for (int skipped = 0; skipped < index; skipped++) {
            length = in.position(in.position() + Math.max(0, length)).getInt();
        }
        return length < 0 ? null : Arrays.copyOfRange(packed, in.position(), in.position() + length);
    }

    static @Nullable String text(byte @Nullable [] packed, int index) {
        byte[] part = get(packed, index);
        return part == null ? null : new String(part, UTF_8);
    }

    static byte @Nullable [] of(@Nullable String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
