package dev.jetlane.views;

import dev.jetlane.views.fold.Input;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records on their way to the shard of their keys, as one record of the forward topic. The sender numbers them, so a
 * parcel that comes twice counts once.
 */
final class Parcel {
    static final byte[] LOG_KEY = {'f'};

    /** The sender of replayed dead letters, which numbers each by its offset in the dead-letter topic. */
    static final int REPLAY = -1;

    private static final byte FORMAT = 1;
    private static final int FULL_BYTES = 512 << 10;
    private static final int RECORD_HEADER = 3 * Integer.BYTES + 2 * Long.BYTES;

    private ByteBuffer out = ByteBuffer.allocate(1024);

    /** The epoch names the dead-letter topic in a replay, and is 0 otherwise. */
    Parcel(int sender, long epoch, long firstNumber) {
        out.put(FORMAT).putInt(sender).putLong(epoch).putLong(firstNumber);
    }

    record Opened(int sender, long epoch, long firstNumber, List<Input> records) {}

    static Opened open(byte[] parcel) {
        var in = ByteBuffer.wrap(parcel);
        if (in.get() != FORMAT) {
            throw new IllegalStateException(
                    "Forward format %d is from a newer Jetlane; upgrade this member".formatted(parcel[0]));
        }
        var opened = new Opened(in.getInt(), in.getLong(), in.getLong(), new ArrayList<>());
        while (in.hasRemaining()) {
            opened.records().add(new Input(bytes(in), bytes(in), in.getInt(), in.getLong(), in.getLong()));
        }
        return opened;
    }

    /** Returns how many bytes the record took. */
    int add(Input input) {
        int size = RECORD_HEADER + length(input.key()) + length(input.value());
        if (out.remaining() < size) {
            out = ByteBuffer.allocate(2 * out.capacity() + size).put(out.flip());
        }
        put(input.key());
        put(input.value());
        out.putInt(input.partition()).putLong(input.offset()).putLong(input.timestamp());
        return size;
    }

    boolean isFull() {
        return out.position() >= FULL_BYTES;
    }

    byte[] toBytes() {
        return Arrays.copyOf(out.array(), out.position());
    }

    private void put(byte @Nullable [] bytes) {
        if (bytes == null) {
            out.putInt(-1);
        } else {
            out.putInt(bytes.length).put(bytes);
        }
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private static byte @Nullable [] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
