package dev.jetlane.messaging;

import dev.jetlane.state.Records;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.utils.Utils;

/**
 * Says where in a log a key may be, in bounded memory. Each stretch of the log has a Bloom filter, at under three bytes
 * a key. Past the memory limit, neighbouring stretches are merged: that sends callers to the log in vain more often,
 * and never hides a key. Not thread-safe.
 */
final class ReceiptIndex {
    static final int KEYS_PER_STRETCH = 12_000;
    static final int BYTES_PER_STRETCH = 32 << 10;

    private static final int BITS_PER_KEY = 10;

    private final long maxStretches;
    private final List<Stretch> stretches = new ArrayList<>();

    private static final class Stretch {
        final BitSet bits = new BitSet(8 * BYTES_PER_STRETCH);
        final long from;
        long to;
        long keys;

        Stretch(long from) {
            this.from = from;
        }
    }

    ReceiptIndex(long maxBytes) {
        this.maxStretches = Math.max(2, maxBytes / BYTES_PER_STRETCH);
    }

    /**
     * Offsets must rise from call to call.
     *
     * @return whether this key has filled a stretch
     */
    boolean add(byte[] key, long offset) {
        if (stretches.isEmpty() || stretches.get(stretches.size() - 1).keys >= KEYS_PER_STRETCH) {
            if (stretches.size() >= maxStretches) {
                mergeSmallestNeighbours();
            }
            stretches.add(new Stretch(offset));
        }
        Stretch last = stretches.get(stretches.size() - 1);
        for (int bit : bitsOf(key)) {
            last.bits.set(bit);
        }
        last.to = offset + 1;
        return ++last.keys == KEYS_PER_STRETCH;
    }

    /** Newest first. Each range ends just after a record. */
    List<Records.Range> candidates(byte[] key) {
        int[] bits = bitsOf(key);
        var ranges = new ArrayList<Records.Range>();
        for (Stretch stretch : stretches) {
            if (Arrays.stream(bits).allMatch(stretch.bits::get)) {
                ranges.add(0, new Records.Range(stretch.from, stretch.to));
            }
        }
        return ranges;
    }

    void forgetBefore(long offset) {
        stretches.removeIf(stretch -> stretch.to <= offset);
    }

    long bytes() {
        return (long) stretches.size() * BYTES_PER_STRETCH;
    }

    private void mergeSmallestNeighbours() {
        int first = IntStream.range(0, stretches.size() - 1)
                .boxed()
                .min(Comparator.comparingLong(i -> stretches.get(i).keys + stretches.get(i + 1).keys))
                .orElseThrow();
        Stretch earlier = stretches.get(first);
        Stretch later = stretches.remove(first + 1);
        earlier.bits.or(later.bits);
        earlier.to = later.to;
        earlier.keys += later.keys;
    }

    private static int[] bitsOf(byte[] key) {
        var checksum = new CRC32C();
        checksum.update(key);
        var spread = new SplittableRandom(((long) Utils.murmur2(key) << 32) | checksum.getValue());
        int[] bits = new int[BITS_PER_KEY];
        Arrays.setAll(bits, any -> spread.nextInt(8 * BYTES_PER_STRETCH));
        return bits;
    }
}
