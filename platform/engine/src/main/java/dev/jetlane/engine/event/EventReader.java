package dev.jetlane.engine.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Decoder;
import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.EventsSpec;
import dev.jetlane.api.spec.Format;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the records of one input. Thread-safe, as far as the application's functions are. */
public final class EventReader<E> {
    private static final int MAX_EVENT_BYTES = 2 << 20;
    private static final long MAX_AHEAD_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final int NANOS_PER_MILLI = 1_000_000;

    /** What a plan asks of an input's records, beyond a key. */
    public enum Demand {
        EVENTS,
        EVENTS_OR_DELETIONS,
        EVENTS_WITH_TIMES
    }

    private final Decoder<E> decoder;
    private final Functions.@Nullable Extract<E, ?> keyOf;
    private final Functions.@Nullable Extract<E, Instant> timeOf;
    private final Demand demand;
    private final RecordKeys recordKeys;

    public EventReader(EventsSpec<E> spec, Demand demand, Binding binding) {
        this.decoder = spec.format() instanceof Format.Json<E> json
                ? binding.input(json.type(), spec.timeRules())::read
                : ((Format.Bytes<E>) spec.format()).decoder();
        this.keyOf = spec.key();
        this.timeOf = spec.time();
        this.demand = demand;
        this.recordKeys = new RecordKeys(binding);
    }

    /**
     * Never blames the caller: whatever goes wrong with the record makes it a rejection.
     *
     * @param foreignKeys whether {@link #hasForeignKey} has held for an earlier event of the record's partition
     */
    public Item<E> read(SourceRecord record, int shards, long now, boolean foreignKeys) {
        try {
            return record.value() == null ? deletion(record, shards, foreignKeys) : event(record, shards, now);
        } catch (Throwable e) {
            String reason = Failures.asUnreadable("Reading the event", e).reason();
            return new Item.Rejection<>(record, record.partition() % shards, reason);
        }
    }

    /** A new object for the record's value. Throws whatever the application's decoder does. */
    public E decode(SourceRecord record) throws Exception {
        byte[] value = requireNonNull(record.value());
        if (value.length > MAX_EVENT_BYTES) {
            throw new Unreadable("The record has %d bytes; the limit is %d".formatted(value.length, MAX_EVENT_BYTES));
        }
        E event = decoder.decode(value);
        if (event == null) {
            throw new Unreadable("The decoder returned null");
        }
        return event;
    }

    /** Whether a deletion under this event's record key would miss the event's row. */
    public boolean hasForeignKey(Item.Event<E> event) {
        SourceRecord record = event.source();
        if (demand != Demand.EVENTS_OR_DELETIONS
                || keyOf == null
                || record.key() == null
                || Arrays.equals(record.key(), event.key().getBytes(UTF_8))) {
            return false;
        }
        JsonNode json = recordKeys.json(record);
        return json == null || !event.key().equals(rowKey(json));
    }

    private Item<E> event(SourceRecord record, int shards, long now) throws Exception {
        E event = decode(record);
        Object named = keyOf == null ? RecordKeys.text(record) : keyOf.from(event);
        if (named == null) {
            throw new Unreadable("The event has no key");
        }
        String key = Keys.requireUsable(named.toString());
        long millis = record.timestamp();
        int nanos = 0;
        if (timeOf != null) {
            Instant time = timeOf.from(event);
            if (time == null) {
                throw new Unreadable("The event has no time");
            }
            millis = time.toEpochMilli();
            nanos = time.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI;
        }
        if (millis > now + MAX_AHEAD_MILLIS && (timeOf != null || demand == Demand.EVENTS_WITH_TIMES)) {
            throw new Unreadable("The time %s is more than 10 minutes ahead".formatted(Instant.ofEpochMilli(millis)));
        }
        if (millis < 0 && demand == Demand.EVENTS_WITH_TIMES) {
            throw new Unreadable("The time is missing, or before 1970");
        }
        return new Item.Event<>(record, Keys.shardOf(key, shards), key, event, millis, nanos);
    }

    private Item<E> deletion(SourceRecord record, int shards, boolean foreignKeys) {
        if (demand != Demand.EVENTS_OR_DELETIONS) {
            throw new Unreadable("The record has no value; declare deleteOnNull if that should delete a row");
        }
        String text = RecordKeys.text(record);
        JsonNode json = keyOf == null ? null : recordKeys.json(record);
        String key = json == null ? text : foreignKeys ? null : rowKey(json);
        if (key == null) {
            throw unknownRow();
        }
        return new Item.Deletion<>(record, Keys.shardOf(Keys.requireUsable(key), shards), key, foreignKeys);
    }

    /** The reason for a deletion whose row cannot be told. */
    public static Unreadable unknownRow() {
        return new Unreadable("The record has no value, and its key does not say which row to delete;"
                + " give deletions the row's key, or declare keyedByRecordKey");
    }

    /** A key that has some of the event's fields is read as an event, since the row's key may be made from them. */
    private @Nullable String rowKey(JsonNode json) {
        if (!json.isObject()) {
            return RecordKeys.onlyValue(json);
        }
        try {
            Object key =
                    requireNonNull(keyOf).from(decoder.decode(json.toString().getBytes(UTF_8)));
            return key == null ? null : key.toString();
        } catch (Exception notAWholeEvent) {
            return RecordKeys.onlyValue(json);
        }
    }
}
