package dev.jetlane.api;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a handler knows of its event or timer, and may do beside changing its state. If it throws, none of that is done. */
public interface Context {
    String key();

    /** The event's time by {@code timedBy}, or else its record's timestamp. For a timer, when it was due. */
    Instant time();

    /** Where the event stood in its topic. A timer, and an event that is being decided, have partition -1. */
    Arrival arrival();

    /** A header of the event's record, as UTF-8 text. */
    Optional<String> header(String name);

    /**
     * Sets or moves a timer of this key, counted from {@link #time}. It fires once, and never while an earlier event of any
     * input is unread.
     */
    void after(String name, Duration duration);

    void cancel(String name);

    /**
     * Publishes in the same commit as the state: a string as UTF-8, bytes as they are, null as a record with no value, and
     * anything else as JSON. Only the view's active version emits.
     */
    void emit(String topic, @Nullable String key, @Nullable Object value);

    /** Removes the row, the state and its timers, once the handler has returned. */
    void delete();
}
