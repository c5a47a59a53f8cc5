package dev.jetlane.engine.time;

import dev.jetlane.engine.stored.PartitionPosition;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the latest moment at which the inputs held nothing that has not been applied since. */
public final class ReadThroughTracker {
    private long readThrough = Long.MIN_VALUE;
    private @Nullable Sighting oldest;

    private record Sighting(List<Long> ends, long at) {}

    /**
     * Takes every partition's position, and its end, in the same order each time.
     *
     * @param askedAt the time by the clock just before the ends were asked for
     */
    public long round(List<PartitionPosition> partitions, List<Long> ends, long askedAt) {
        var newest = new Sighting(ends, askedAt);
        if (isRead(newest, partitions)) {
            readThrough = askedAt;
            oldest = null;
        } else if (oldest == null || isRead(oldest, partitions)) {
            // A busy topic is never read to its end, but it is soon read to where its end was.
            readThrough = oldest == null ? readThrough : oldest.at();
            oldest = newest;
        }
        return readThrough;
    }

    private static boolean isRead(Sighting sighting, List<PartitionPosition> partitions) {
        return IntStream.range(0, partitions.size())
                .allMatch(i -> partitions.get(i).next() >= sighting.ends().get(i));
    }
}
