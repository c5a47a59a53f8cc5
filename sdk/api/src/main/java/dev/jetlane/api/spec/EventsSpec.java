package dev.jetlane.api.spec;

import dev.jetlane.api.Functions;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How records become keyed, timed events.
 *
 * @param key null for the record's key
 * @param time null where events carry no time of their own
 */
public record EventsSpec<E>(
        String topic,
        Format<E> format,
        Functions.@Nullable Extract<E, ?> key,
        Functions.@Nullable Extract<E, Instant> time,
        TimeRules timeRules) {
    /** Whether events carry a time, of their own or from the event that they were made from. */
    public boolean isTimed() {
        boolean timed = time != null;
        for (Format<?> step = format; step instanceof Format.Stage<?> stage; step = stage.from()) {
            timed |= stage instanceof Format.Timed;
        }
        return timed;
    }
}
