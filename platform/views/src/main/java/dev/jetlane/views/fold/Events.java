package dev.jetlane.views.fold;

import dev.jetlane.api.Decoder;
import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.EventsSpec;
import dev.jetlane.api.spec.Format;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads records into keyed, timed events. */
final class Events<E> {
    private static final int MAX_EVENT_BYTES = 2 << 20;
    private static final long MAX_AHEAD_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final Decoder<String> TEXT = Decoder.text();

    private final Decoder<E> decoder;
    private final Functions.@Nullable Extract<E, ?> keyOf;
    private final Functions.@Nullable Extract<E, Instant> timeOf;
    private final boolean deleteOnNull;

    Events(EventsSpec<E> spec, boolean deleteOnNull, Binding binding) {
        this.decoder = spec.format() instanceof Format.Json<E> json
                ? binding.input(json.type(), spec.timeRules())::read
                : ((Format.Bytes<E>) spec.format()).decoder();
        this.keyOf = spec.key();
        this.timeOf = spec.time();
        this.deleteOnNull = deleteOnNull;
    }

    Event<E> read(Input input, long now) {
        byte[] value = input.value();
        if (value == null) {
            if (!deleteOnNull) {
                throw new Unreadable("The record has no value; declare deleteOnNull if that should delete a row");
            }
            return new Event<>(recordKey(input), null, input.timestamp(), input.arrival());
        }
        if (value.length > MAX_EVENT_BYTES) {
            throw new Unreadable("The record has %d bytes; the limit is %d".formatted(value.length, MAX_EVENT_BYTES));
        }
        try {
            E event = decoder.decode(value);
            if (event == null) {
                throw new Unreadable("The decoder returned null");
            }
            return new Event<>(key(event, input), event, time(event, input, now), input.arrival());
        } catch (Throwable e) {
            throw Failures.asUnreadable("Reading the event", e);
        }
    }

    private String key(E event, Input input) {
        if (keyOf == null) {
            return recordKey(input);
        }
        Object key = keyOf.from(event);
        if (key == null) {
            throw new Unreadable("The event has no key");
        }
        return key.toString();
    }

    private long time(E event, Input input, long now) {
        if (timeOf == null) {
            return input.timestamp();
        }
        Instant time = timeOf.from(event);
        if (time == null) {
            throw new Unreadable("The event has no time");
        }
        return requireNotAhead(time.toEpochMilli(), now);
    }

    static long requireNotAhead(long time, long now) {
        if (time > now + MAX_AHEAD_MILLIS) {
            throw new Unreadable("The time %s is more than 10 minutes ahead".formatted(Instant.ofEpochMilli(time)));
        }
        return time;
    }

    private static String recordKey(Input input) {
        byte[] key = input.key();
        if (key == null) {
            throw new Unreadable("The record has no key");
        }
        try {
            return TEXT.decode(key);
        } catch (Exception e) {
            throw new Unreadable("The record's key is not UTF-8");
        }
    }
}
