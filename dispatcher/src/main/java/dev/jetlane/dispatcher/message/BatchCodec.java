package dev.jetlane.dispatcher.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes and reads the fields of a batch. The first byte of every batch is its format. */
final class BatchCodec {
    private static final byte FORMAT = 2;

    private ByteBuffer buffer;

    private BatchCodec(ByteBuffer buffer) {
        this.buffer = buffer;
    }

    static BatchCodec writing(int expectedBytes) {
        return new BatchCodec(ByteBuffer.allocate(expectedBytes).put(FORMAT));
    }

    static BatchCodec reading(byte[] bytes) {
        if (bytes.length == 0 || bytes[0] != FORMAT) {
            throw new IllegalArgumentException(
                    "Not a batch of format " + FORMAT + "; is every process on one release?");
        }
        return new BatchCodec(ByteBuffer.wrap(bytes).position(1));
    }

    BatchCodec putInt(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    BatchCodec putLong(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    BatchCodec putFlag(boolean value) {
        room(1).put((byte) (value ? 1 : 0));
        return this;
    }

    BatchCodec putBytes(byte[] value) {
        room(Integer.BYTES + value.length).putInt(value.length).put(value);
        return this;
    }

    BatchCodec putText(String value) {
        return value.isEmpty() ? putInt(0) : putBytes(value.getBytes(UTF_8));
    }

    BatchCodec putTexts(List<String> values) {
        putInt(values.size());
        for (String value : values) {
            putText(value);
        }
        return this;
    }

    byte[] finish() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    int getInt() {
        return buffer.getInt();
    }

    long getLong() {
        return buffer.getLong();
    }

    boolean getFlag() {
        return buffer.get() != 0;
    }

    byte[] getBytes() {
        int length = buffer.getInt();
        int start = skip(length);
        return Arrays.copyOfRange(buffer.array(), start, start + length);
    }

    String getText() {
        int length = buffer.getInt();
        return length == 0 ? "" : new String(buffer.array(), skip(length), length, UTF_8);
    }

    List<String> getTexts() {
        int count = buffer.getInt();
        List<String> values = count == 0 ? List.of() : new ArrayList<>();
        for (int left = count; left > 0; left--) {
            values.add(getText());
        }
        return values;
    }

    private int skip(int length) {
        int start = buffer.position();
        buffer.position(start + length);
        return start;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(buffer.capacity() * 2 + bytes).put(buffer.flip());
        }
        return buffer;
    }
}
