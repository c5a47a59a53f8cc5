package dev.jetlane.views.fold;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Functions;
import dev.jetlane.api.Slice;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One state per key and open slice. A slice closes once the watermark has passed its end and the allowed lateness. */
final class WindowTable<E, S> implements Table<E> {
    private static final int MAX_RESULT_BYTES = 1_000_000;

    private final Events<E> events;
    private final Folder<E, S> folder;
    private final Functions.Finish<S, ?> finish;
    private final Binding binding;
    private final long size;
    private final long step;
    private final long lateness;
    private final NavigableMap<Long, States<E, S>> slices = new TreeMap<>();
    private long watermark = Long.MIN_VALUE;
    private long stagedWatermark = Long.MIN_VALUE;

    WindowTable(WindowSpec<E, S, ?> spec, Binding binding) {
        this.events = new Events<>(spec.events(), false, binding);
        this.folder = Folders.inPlace(spec.create(), spec.add(), state -> Entry.NO_ROW, binding);
        this.finish = spec.result();
        this.binding = binding;
        this.size = spec.size().toMillis();
        this.step = spec.step().toMillis();
        this.lateness = spec.lateness().toMillis();
    }

    @Override
    public Event<E> read(Input input, long now) {
        Event<E> event = events.read(input, now);
        if (Events.requireNotAhead(event.time(), now) < 0) {
            throw new Unreadable("The time is missing, or before 1970");
        }
        return event;
    }

    @Override
    public void add(Event<E> event, boolean careful) {
        long newest = event.time() - event.time() % step;
        if (isClosed(newest)) {
            throw new Unreadable("Too late: the window of %s had closed".formatted(Instant.ofEpochMilli(event.time())));
        }
        if (careful) {
            addCarefully(event, newest);
            return;
        }
        for (long start = newest; takes(start, event); start -= step) {
            try {
                slice(start).add(event);
            } catch (Unreadable e) {
                throw start == newest ? e : new Rewind(e);
            }
        }
    }

    private void addCarefully(Event<E> event, long newest) {
        var undo = new ArrayList<Runnable>();
        try {
            for (long start = newest; takes(start, event); start -= step) {
                undo.add(slice(start).addCarefully(event));
            }
        } catch (Unreadable e) {
            undo.forEach(Runnable::run);
            throw e;
        }
    }

    private boolean takes(long start, Event<E> event) {
        return start + size > event.time() && !isClosed(start);
    }

    private boolean isClosed(long start) {
        return start + size + lateness <= watermark;
    }

    private States<E, S> slice(long start) {
        States<E, S> known = slices.get(start);
        return known != null ? known : slices.computeIfAbsent(start, fresh -> new States<>(folder, fresh));
    }

    @Override
    public void advance(long to) {
        watermark = Math.max(watermark, to);
    }

    @Override
    public long watermark() {
        return watermark;
    }

    @Override
    public boolean isDue(long now) {
        return !slices.isEmpty() && isClosed(slices.firstKey());
    }

    @Override
    public Staged stage(long stamp) {
        var staged = new Staged(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        slices.forEach((start, states) -> {
            if (!isClosed(start)) {
                states.collect(stamp, staged.changes());
            }
        });
        staged.changes().forEach(change -> slice(change.slice()).store(change));
        while (isDue(stamp)) {
            Map.Entry<Long, States<E, S>> closed = requireNonNull(slices.pollFirstEntry());
            Instant start = Instant.ofEpochMilli(closed.getKey());
            Instant end = start.plusMillis(size);
            closed.getValue()
                    .close((key, state) -> finish(new Slice(key, start, end), state, staged), staged.changes());
        }
        stagedWatermark = watermark;
        slices.values().forEach(States::settle);
        slices.values().removeIf(States::isEmpty);
        return staged;
    }

    private void finish(Slice slice, Supplier<@Nullable S> stateOfKey, Staged staged) {
        try {
            S state = stateOfKey.get();
            Object result = state == null ? null : finish.finish(state, slice);
            if (result != null) {
                byte[] value = binding.recordValue(result);
                if (value.length > MAX_RESULT_BYTES) {
                    throw new Unreadable(
                            "The result has %d bytes; the limit is %d".formatted(value.length, MAX_RESULT_BYTES));
                }
                staged.results().add(new Staged.Result(slice, value));
            }
        } catch (Throwable e) {
            staged.failures()
                    .add(new Staged.Failure(
                            slice, Failures.asUnreadable("Making the result", e).reason()));
        }
    }

    @Override
    public void rewind() {
        watermark = stagedWatermark;
        slices.values().forEach(States::rewind);
        slices.values().removeIf(States::isEmpty);
    }

    @Override
    public boolean restore(Change change) {
        States<E, S> states = slice(change.slice());
        boolean taken = states.store(change);
        if (states.isEmpty()) {
            slices.remove(change.slice());
        }
        return taken;
    }

    @Override
    public void restored(long stored) {
        watermark = stored;
        stagedWatermark = stored;
        // A closed slice was published by the commit that closed it; an entry of one can only be a replayed record.
        slices.keySet().removeIf(this::isClosed);
    }

    @Override
    public long rows() {
        return 0;
    }

    @Override
    public long rowBytes() {
        return 0;
    }
}
