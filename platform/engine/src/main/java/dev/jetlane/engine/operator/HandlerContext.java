package dev.jetlane.engine.operator;

import dev.jetlane.api.Arrival;
import dev.jetlane.api.Context;
import dev.jetlane.api.spec.Names;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what one call of a handler asks for, so that none of it is done if the handler throws. */
final class HandlerContext implements Context {
    private static final int MAX_TIMERS = 1000;
    private static final int MAX_NAME = 200;
    private static final int MAX_EMITS = 10_000;
    private static final Duration LONGEST = Duration.ofDays(365_000);

    final List<Output> outputs = new ArrayList<>();
    List<Timer> timers;
    boolean deleted;

    private final HandlerRules<?> rules;
    private final String key;
    private final long time;
    private final int nanos;
    private final @Nullable SourceRecord record;
    private final boolean muted;

    /** A muted call is one that another version publishes for. Its emits are checked all the same, so that versions agree. */
    HandlerContext(
            HandlerRules<?> rules, Cell<?> cell, long time, int nanos, @Nullable SourceRecord record, boolean muted) {
        this.rules = rules;
        this.key = cell.key;
        this.timers = cell.notes.timers();
        this.time = time;
        this.nanos = nanos;
        this.record = record;
        this.muted = muted;
    }

    boolean isMuted() {
        return muted;
    }

    @Override
    public String key() {
        return key;
    }

    @Override
    public Instant time() {
        return Instant.ofEpochMilli(time).plusNanos(nanos);
    }

    @Override
    public Arrival arrival() {
        return record == null ? new Arrival(-1, -1, time) : record.arrival();
    }

    @Override
    public Optional<String> header(String name) {
        return Optional.ofNullable(record == null ? null : record.headers().get(name));
    }

    @Override
    public void after(String name, Duration duration) {
        if (rules.timer == null) {
            throw new Unreadable("The handler sets the timer '%s', but the view has no onTimer".formatted(name));
        }
        if (name.length() > MAX_NAME || duration.isNegative() || duration.compareTo(LONGEST) > 0) {
            throw new Unreadable("A timer needs a name of up to %d characters, and a time from 0 to 1,000 years"
                    .formatted(MAX_NAME));
        }
        cancel(name);
        if (timers.size() == MAX_TIMERS) {
            throw new Unreadable("The key would have more than %d timers".formatted(MAX_TIMERS));
        }
        var set = new Timer(name, time + duration.toMillis(), Timer.NOT_STORED, muted, null);
        timers = Stream.concat(timers.stream(), Stream.of(set)).toList();
    }

    @Override
    public void cancel(String name) {
        timers = timers.isEmpty()
                ? timers
                : timers.stream().filter(timer -> !timer.name().equals(name)).toList();
    }

    @Override
    public void emit(String topic, @Nullable String recordKey, @Nullable Object value) {
        if (Names.requireTopic(topic).startsWith("_") || topic.contains(".dead-letters.")) {
            throw new Unreadable("The topic '%s' is one of Jetlane's own; emit to another".formatted(topic));
        }
        if (outputs.size() == MAX_EMITS) {
            throw new Unreadable("One call emits more than %d records".formatted(MAX_EMITS));
        }
        byte[] bytes = value == null ? null : Output.valueFor(topic, recordKey, value, rules.binding);
        outputs.add(new Output(topic, recordKey == null ? null : Keys.requireUsable(recordKey), bytes, Map.of()));
    }

    @Override
    public void delete() {
        deleted = true;
    }
}
