package dev.jetlane.views.fold;

import dev.jetlane.api.Arrival;
import org.jspecify.annotations.Nullable;

/**
 * A record that has been read.
 *
 * @param value null deletes the key's row
 * @param time the event time in epoch milliseconds, or the record timestamp where events have none
 */
public record Event<E>(String key, @Nullable E value, long time, Arrival arrival) {}
