package dev.jetlane.engine.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Arrival;
import org.jspecify.annotations.Nullable;

/**
 * A record of one of a plan's inputs.
 *
 * @param input the input's index in the plan
 * @param epoch how often the topic's offsets had begun again when this was read
 */
public record SourceRecord(
        int input,
        int epoch,
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value) {
    public Arrival arrival() {
        return new Arrival(partition, epoch * Arrival.EPOCH + offset, timestamp);
    }

    @Override
    public String toString() {
        String named =
                key == null ? "" : " with the key '%s'".formatted(new String(key, 0, Math.min(key.length, 200), UTF_8));
        return "the record%s at offset %d of partition %d".formatted(named, offset, partition);
    }
}
