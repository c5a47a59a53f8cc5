package dev.jetlane.engine.shard;

import dev.jetlane.engine.stored.PartitionPosition;
import java.io.Serializable;

/**
 * Says how far a partition has been read. It travels apart from the items, so it says what must have come before it holds.
 *
 * @param after it holds once everything before this offset has been applied
 * @param sent by writer, how many of the partition's items must have arrived; empty for none
 * @param end where the partition was last seen to end, or 0
 */
public record Mark(int input, int partition, long after, long[] sent, PartitionPosition position, long end)
        implements Serializable {
    /** From a reader: there is no record between the two offsets, though there may be a transaction's marker. */
    public static Mark gap(int input, int partition, long from, long to, long end) {
        return new Mark(input, partition, from, new long[0], PartitionPosition.at(to), end);
    }
}
