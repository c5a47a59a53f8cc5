package dev.jetlane.formats.avro;

import dev.jetlane.binding.Unreadable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Avro's primitives. Unlike Avro's own decoder, it allocates nothing for a length that the record cannot hold. */
final class AvroInput {
    final byte[] bytes;
    private int at;

    AvroInput(byte[] bytes, int from) {
        this.bytes = bytes;
        this.at = from;
    }

    long number() {
        long bits = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[skip(1)];
            bits |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
        throw new Unreadable("A number has too many bytes");
    }

    /** A number from 0 up to the bound. */
    int index(int bound) {
        long index = number();
        if (index < 0 || index >= bound) {
            throw new Unreadable("It names choice %d of %d".formatted(index, bound));
        }
        return (int) index;
    }

    /** How many items the next block of a list or a map has; none ends it. */
    long block() {
        long count = number();
        if (count < 0) {
            number();
        }
        return Math.abs(count);
    }

    /** A view of the next bytes, for numbers of a fixed size. */
    ByteBuffer fixed(int length) {
        return ByteBuffer.wrap(bytes, skip(length), length).order(ByteOrder.LITTLE_ENDIAN);
    }

    byte[] take(long length) {
        int from = skip(length);
        return Arrays.copyOfRange(bytes, from, at);
    }

    /** Returns where the skipped bytes begin. */
    int skip(long length) {
        if (length < 0 || length > bytes.length - at) {
            throw new Unreadable("It ends too soon");
        }
        at += (int) length;
        return at - (int) length;
    }

    void requireEnd() {
        if (at != bytes.length) {
            throw new Unreadable("%d bytes are left over".formatted(bytes.length - at));
        }
    }
}
