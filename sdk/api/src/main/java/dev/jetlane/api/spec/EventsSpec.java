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
        TimeRules timeRules) {}
