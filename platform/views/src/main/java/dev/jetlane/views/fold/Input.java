package dev.jetlane.views.fold;

import dev.jetlane.api.Arrival;
import org.jspecify.annotations.Nullable;

/** A record of the source topic, however it reached this shard. */
public record Input(byte @Nullable [] key, byte @Nullable [] value, int partition, long offset, long timestamp) {
    Arrival arrival() {
        return new Arrival(partition, offset, timestamp);
    }
}
