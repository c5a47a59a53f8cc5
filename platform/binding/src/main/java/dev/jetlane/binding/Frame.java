package dev.jetlane.binding;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The prefix by which a key or a value names its schema: a zero, and an id of four bytes. A GUID that came in a header is
 * moved into a prefix too, so that it goes wherever the bytes go: the id -1, a length, and the header less its first byte.
 */
public final class Frame {
    public static final String KEY_HEADER = "__key_schema_id";
    public static final String VALUE_HEADER = "__value_schema_id";

    /** In place of the id of a schema that is named by its GUID. */
    public static final int BY_GUID = -1;

    private static final int PREFIX = 5;
    private static final int GUID_START = PREFIX + 1;
    private static final int GUID_END = GUID_START + 16;

    private Frame() {}

    /** No registry gives the id 0, with which small binary numbers begin, or the ids that JSON in UTF-16 begins with. */
    public static boolean isFramed(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length < PREFIX || bytes[0] != 0) {
            return false;
        }
        int id = id(bytes);
        return id == BY_GUID
                ? bytes.length >= GUID_END && bytes.length >= GUID_START + bytes[PREFIX] && bytes[PREFIX] >= 16
                : id > 0 && bytes[1] != '{';
    }

    public static int id(byte[] framed) {
        return ByteBuffer.wrap(framed).getInt(1);
    }

    public static UUID guid(byte[] framed) {
        var bytes = ByteBuffer.wrap(framed, GUID_START, 16);
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    /** Where the payload begins, or Protobuf's message indexes before it. */
    public static int end(byte[] framed) {
        return id(framed) == BY_GUID ? GUID_END : PREFIX;
    }

    /** Such as "id 7". */
    public static String schemaName(byte[] framed) {
        return id(framed) == BY_GUID ? "GUID " + guid(framed) : "id " + id(framed);
    }

    public static byte[] around(int id, byte[] payload) {
        return ByteBuffer.allocate(PREFIX + payload.length)
                .put((byte) 0)
                .putInt(id)
                .put(payload)
                .array();
    }

    public static byte @Nullable [] withHeader(byte @Nullable [] payload, byte @Nullable [] header) {
        if (payload == null
                || header == null
                || header.length < 17
                || header.length > Byte.MAX_VALUE
                || header[0] != 1) {
            return payload;
        }
        return ByteBuffer.allocate(PREFIX + header.length + payload.length)
                .put((byte) 0)
                .putInt(BY_GUID)
                .put((byte) (header.length - 1))
                .put(header, 1, header.length - 1)
                .put(payload)
                .array();
    }

    /** Takes away what {@link #withHeader} added. */
    public static byte[] asSent(byte[] bytes) {
        return isFramed(bytes) && id(bytes) == BY_GUID
                ? Arrays.copyOfRange(bytes, GUID_START + bytes[PREFIX], bytes.length)
                : bytes;
    }
}
