package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.internal.nio.Bits;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.views.fold.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A row's JSON, in place in a larger array.
 *
 * <p>In the map, the JSON is followed by the stamp of its commit, spelled in the four kinds of JSON white space. So SQL
 * and other clients see plain JSON, and a write can still tell whether it would replace a newer row.
 */
public record Row(byte[] bytes, int offset, int length) {
    private static final String DIGITS = " \t\n\r";
    private static final int STAMP_LENGTH = 22;

    /** Where the text begins in Hazelcast's serialized form of JSON: after a partition hash, a type and a length. */
    private static final int TEXT = HeapData.DATA_OFFSET + Integer.BYTES;

    public static Row of(HazelcastJsonValue value) {
        return stamped(value.getValue().getBytes(UTF_8), 0);
    }

    /** Shares the bytes of a value as the map holds it. */
    static Row of(Data value) {
        return stamped(value.toByteArray(), TEXT);
    }

    /** The row in an {@link Entry}. */
    static Row of(byte[] entry) {
        return of(Entry.row(entry), Entry.stamp(entry));
    }

    /** An empty row stands for a deletion. */
    static Row of(ByteBuffer json, long stamp) {
        byte[] bytes = serialized(json.remaining() + STAMP_LENGTH);
        json.get(bytes, TEXT, json.remaining());
        for (int i = 0; i < STAMP_LENGTH; i++) {
            bytes[bytes.length - 1 - i] = (byte) DIGITS.charAt((int) (stamp >>> (2 * i)) & 3);
        }
        return stamped(bytes, TEXT);
    }

    /** Takes the bytes from the offset to the end, which are JSON and then a stamp. */
    private static Row stamped(byte[] bytes, int offset) {
        return new Row(bytes, offset, bytes.length - offset - STAMP_LENGTH);
    }

    private static byte[] serialized(int textLength) {
        byte[] bytes = new byte[TEXT + textLength];
        Bits.writeIntB(bytes, HeapData.TYPE_OFFSET, SerializationConstants.JAVASCRIPT_JSON_SERIALIZATION_TYPE);
        Bits.writeIntB(bytes, HeapData.DATA_OFFSET, textLength);
        return bytes;
    }

    static Row deleted(long stamp) {
        return of(ByteBuffer.allocate(0), stamp);
    }

    static Row readFrom(ObjectDataInput in) throws IOException {
        byte[] bytes = serialized(in.readInt());
        in.readFully(bytes, TEXT, bytes.length - TEXT);
        return stamped(bytes, TEXT);
    }

    void writeTo(ObjectDataOutput out) throws IOException {
        out.writeInt(length + STAMP_LENGTH);
        out.write(bytes, offset, length + STAMP_LENGTH);
    }

    public <T> T read(JsonReader<T> reader) {
        return reader.read(bytes, offset, length);
    }

    public byte[] json() {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    /** When the row was committed, in epoch milliseconds. Each new row of a key has a greater stamp. */
    public long stamp() {
        long stamp = 0;
        for (int i = 0; i < STAMP_LENGTH; i++) {
            stamp = stamp << 2 | DIGITS.indexOf(bytes[offset + length + i]);
        }
        return stamp;
    }

    boolean isDeleted() {
        return length == 0;
    }

    /** The value for the map, which shares these bytes. Not for a row that was made from a {@link HazelcastJsonValue}. */
    Data toData() {
        return new HeapData(bytes);
    }
}
