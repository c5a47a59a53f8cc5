package dev.jetlane.api;

/** Where a record stood in its topic, and its record timestamp in epoch milliseconds. */
public record Arrival(int partition, long offset, long timestamp) {
    /** Log order within a partition; across partitions, the record timestamp and then the partition. */
    public boolean isAfter(Arrival other) {
        if (partition == other.partition) {
            return offset > other.offset;
        }
        return timestamp != other.timestamp ? timestamp > other.timestamp : partition > other.partition;
    }
}
