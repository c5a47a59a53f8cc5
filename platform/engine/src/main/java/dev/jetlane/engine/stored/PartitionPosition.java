package dev.jetlane.engine.stored;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far a partition has been applied, and what was learnt on the way.
 *
 * @param next the first offset that has not been applied
 * @param newest the newest event time so far, or {@link Long#MIN_VALUE}
 * @param last a record at or shortly before the position
 * @param foreignKeys whether a record's key has ever named something other than its row
 */
public record PartitionPosition(
        long next, long newest, @Nullable RecordDigest last, boolean foreignKeys) implements Serializable {
    public static PartitionPosition at(long next) {
        return new PartitionPosition(next, Long.MIN_VALUE, null, false);
    }

    /** All that either knows. */
    public PartitionPosition furthest(PartitionPosition other) {
        RecordDigest later =
                last == null || (other.last != null && other.last.offset() > last.offset()) ? other.last : last;
        return new PartitionPosition(
                Math.max(next, other.next), Math.max(newest, other.newest), later, foreignKeys || other.foreignKeys);
    }

    public PartitionPosition least(PartitionPosition other) {
        return other.next < next ? other : this;
    }
}
