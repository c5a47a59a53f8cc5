package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import dev.jetlane.binding.JsonReader;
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

    public static Row of(HazelcastJsonValue value) {
        return stamped(value.getValue().getBytes(UTF_8), 0);
    }

    /** Takes the bytes from the offset to the end, which are JSON and then a stamp. */
    static Row stamped(byte[] bytes, int offset) {
        return new Row(bytes, offset, bytes.length - offset - STAMP_LENGTH);
    }

    /** An empty row stands for a deletion. */
    static Row of(ByteBuffer json, long stamp) {
        int length = json.remaining();
        byte[] bytes = new byte[length + STAMP_LENGTH];
        json.get(bytes, 0, length);
        for (int i = 0; i < STAMP_LENGTH; i++) {
            bytes[bytes.length - 1 - i] = (byte) DIGITS.charAt((int) (stamp >>> (2 * i)) & 3);
        }
        return stamped(bytes, 0);
    }

    static Row deleted(long stamp) {
        return of(ByteBuffer.allocate(0), stamp);
    }

    static Row readFrom(ObjectDataInput in) throws IOException {
        return stamped(requireNonNull(in.readByteArray()), 0);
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

    HazelcastJsonValue toValue() {
        return new HazelcastJsonValue(new String(bytes, offset, length + STAMP_LENGTH, UTF_8));
    }
}
