package dev.jetlane.engine.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Arrival;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record of one of a plan's inputs.
 *
 * @param input the input's index in the plan
 * @param epoch how often the topic's offsets had begun again when this was read
 * @param headers as text; empty for a plan that never looks at them
 * @param item which of the record's items is meant, as numbers with dots between; empty for all of them
 */
public record SourceRecord(
        int input,
        int epoch,
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value,
        Map<String, String> headers,
        String item) {
    public SourceRecord(
            int input,
            int epoch,
            int partition,
            long offset,
            long timestamp,
            byte @Nullable [] key,
            byte @Nullable [] value) {
        this(input, epoch, partition, offset, timestamp, key, value, Map.of(), "");
    }

    public Arrival arrival() {
        return new Arrival(partition, epoch * Arrival.EPOCH + offset, timestamp);
    }

    SourceRecord forItem(String path) {
        return path.equals(item)
                ? this
                : new SourceRecord(input, epoch, partition, offset, timestamp, key, value, headers, path);
    }

    /** Whether the item with this path is the one meant, is made from it, or leads to it. */
    public boolean concerns(String path) {
        return item.isEmpty() || path.isEmpty() || (item + ".").startsWith(path + ".") || path.startsWith(item + ".");
    }

    @Override
    public String toString() {
        String named =
                key == null ? "" : " with the key '%s'".formatted(new String(key, 0, Math.min(key.length, 200), UTF_8));
        return "the record%s at offset %d of partition %d".formatted(named, offset, partition);
    }
}
