package dev.jetlane.api;

/** Where a record stood in its topic, and its record timestamp in epoch milliseconds. */
public record Arrival(int partition, long offset, long timestamp) {
    /** What is added to offsets each time that a topic's own begin again, as when it is deleted and made again. */
    public static final long EPOCH = 1L << 48;

    /** A topic's records follow those of any that it replaced. Then log order within a partition; across partitions, the record timestamp and then the partition. */
    public boolean isAfter(Arrival other) {
        if (partition == other.partition || offset / EPOCH != other.offset / EPOCH) {
            return offset > other.offset;
        }
        return timestamp != other.timestamp ? timestamp > other.timestamp : partition > other.partition;
    }
}
