package dev.jetlane.api;

import dev.jetlane.api.spec.EventsSpec;
import dev.jetlane.api.spec.Format;
import dev.jetlane.api.spec.Names;
import dev.jetlane.api.spec.TimeRules;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The part of a declaration that views and windows share: how a record gives a key and a time. */
public abstract sealed class EventsBuilder<E, B extends EventsBuilder<E, B>>
        permits Events, ViewBuilder, WindowBuilder {
    final String name;
    final String topic;

    private Format<E> format;
    private Functions.@Nullable Extract<E, ?> key;
    private boolean keyed;
    private Functions.@Nullable Extract<E, Instant> time;
    private @Nullable ZoneId zone;
    private @Nullable TimeUnit unit;

    EventsBuilder(String name, String topic, Format<E> format) {
        this.name = name;
        this.topic = Names.requireTopic(topic);
        this.format = format;
    }

    abstract B self();

    /** Leaves out the events that fail the test. */
    public final B filter(Functions.Test<E> keep) {
        format = new Format.Filtered<>(format, keep);
        return self();
    }

    final <T> Format<T> mapped(Functions.Extract<E, T> change) {
        return new Format.Mapped<>(staged(), change);
    }

    final <T> Format<T> flattened(Functions.Extract<E, ? extends Iterable<T>> items) {
        return new Format.Flattened<>(staged(), items);
    }

    private Format<E> staged() {
        if (key != null) {
            throw new IllegalArgumentException(
                    "'%s' changes its events after keyedBy; call map and flatMap before it".formatted(name));
        }
        return time == null ? format : new Format.Timed<>(format, time);
    }

    /** Gives the builder of the next stage what holds for every stage. */
    final <N extends EventsBuilder<?, ?>> N handTo(N next) {
        EventsBuilder<?, ?> later = next;
        later.keyed = keyed;
        later.zone = zone;
        later.unit = unit;
        return next;
    }

    /** Takes the key, as text, from the event. It does not matter how the producer keyed its records. */
    public final B keyedBy(Functions.Extract<E, ?> key) {
        this.key = key;
        keyed = true;
        return self();
    }

    /** Takes the record's own key, as UTF-8 text. */
    public final B keyedByRecordKey() {
        key = null;
        keyed = true;
        return self();
    }

    /** Takes the event time from the event. An event more than ten minutes ahead is a dead letter. */
    public final B timedBy(Functions.Extract<E, Instant> time) {
        this.time = time;
        return self();
    }

    /** The zone of times that are written without one. Unless it is declared, such an event is a dead letter. */
    public final B timeZone(ZoneId zone) {
        this.zone = zone;
        return self();
    }

    /** The unit of times that are written as numbers. Unless it is declared, they must look like epoch milliseconds. */
    public final B timeUnit(TimeUnit unit) {
        this.unit = unit;
        return self();
    }

    final EventsSpec<E> events() {
        if (!keyed) {
            throw new IllegalArgumentException("'%s' has no key; call keyedBy or keyedByRecordKey".formatted(name));
        }
        return new EventsSpec<>(topic, format, key, time, new TimeRules(zone, unit));
    }
}
