package dev.jetlane.binding.state;

import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The bytes of one state as they are written, and the mutable objects met so far. */
final class StateOutput {
    static final int MAX_DEPTH = 500;

    /** Far above what a view takes. It stops immutable values that share their parts from filling the heap. */
    private static final int MAX_BYTES = 64 << 20;

    private static final int FEW = 8;

    private byte[] bytes = new byte[128];
    private int size;
    private int depth;

    // Most states have a few mutable objects, and searching those is quicker than hashing them.
    private final Object[] first = new Object[FEW];
    private @Nullable IdentityHashMap<Object, Integer> further;
    private int met;

    /** The number that the object got when it was first met, or -1 if that is now. */
    int meet(Object mutable) {
        for (int i = Math.min(met, FEW) - 1; i >= 0; i--) {
            if (first[i] == mutable) {
                return i;
            }
        }
        if (met < FEW) {
            first[met] = mutable;
        } else {
            if (further == null) {
                further = new IdentityHashMap<>();
            }
            Integer earlier = further.putIfAbsent(mutable, met);
            if (earlier != null) {
                return earlier;
            }
        }
        met++;
        return -1;
    }

    void enter() {
        if (++depth > MAX_DEPTH) {
            throw new StateFault("is nested more than %d deep; use a list in place of a chain".formatted(MAX_DEPTH));
        }
    }

    void leave() {
        depth--;
    }

    /** Seven bits to a byte, the low ones first. */
    void unsigned(long number) {
        reserve(10);
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    void signed(long number) {
        unsigned((number << 1) ^ (number >> 63));
    }

    /** A count, and the double's bytes up to the last that is not 0, so zeros and whole numbers are short. */
    void real(double number) {
        reserve(9);
        long bits = Double.doubleToRawLongBits(number);
        int count = Long.BYTES - Long.numberOfTrailingZeros(bits) / Byte.SIZE;
        bytes[size++] = (byte) count;
        for (int i = 0; i < count; i++, bits <<= Byte.SIZE) {
            bytes[size++] = (byte) (bits >>> 56);
        }
    }

    /** By its chars, since UTF-8 would lose half of a surrogate pair. */
    void text(CharSequence text) {
        int length = text.length();
        unsigned(length);
        for (int i = 0; i < length; i++) {
            unsigned(text.charAt(i));
        }
    }

    void block(byte[] block) {
        unsigned(block.length);
        raw(block);
    }

    void raw(byte[] block) {
        reserve(block.length);
        System.arraycopy(block, 0, bytes, size, block.length);
        size += block.length;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            if (more > MAX_BYTES - size) {
                throw new StateFault("takes the state past %d bytes".formatted(MAX_BYTES));
            }
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
