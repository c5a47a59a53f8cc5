package dev.jetlane.views.fold;

import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One row per key. */
final class ViewTable<E> implements Table<E> {
    /** How long a deleted key is remembered, to outrank events that were written before the deletion. */
    private static final long DELETED_AGE = Duration.ofDays(1).toMillis();

    private static final long SWEEP_PAUSE = 1000;

    private final Events<E> events;
    private final States<E, ?> states;
    private final long rowAge;
    private final long rowlessAge;
    private long nextSweep;

    ViewTable(ViewSpec<E, ?> spec, Folder<E, ?> folder, Binding binding) {
        events = new Events<>(spec.events(), spec.deleteOnNull(), binding);
        states = new States<>(folder, Change.NO_SLICE);
        rowAge = spec.expiry() == null ? Long.MAX_VALUE : spec.expiry().toMillis();
        // A fold may hold a state that it does not show yet; that is not a deletion.
        rowlessAge = folder instanceof LatestFolder ? Math.min(rowAge, DELETED_AGE) : rowAge;
    }

    @Override
    public Event<E> read(Input input, long now) {
        return events.read(input, now);
    }

    @Override
    public void fetchAhead(List<Event<E>> next) {
        states.fetchAhead(next);
    }

    @Override
    public void add(Event<E> event, boolean careful) {
        if (careful) {
            states.addCarefully(event);
        } else {
            states.add(event);
        }
    }

    @Override
    public void advance(long watermark) {}

    @Override
    public long watermark() {
        return Long.MIN_VALUE;
    }

    @Override
    public boolean isDue(long now) {
        return now >= nextSweep;
    }

    @Override
    public Staged stage(long stamp) {
        var changes = new ArrayList<Change>();
        states.collect(stamp, changes);
        if (!changes.isEmpty() && rowlessAge != Long.MAX_VALUE) {
            nextSweep = Math.min(nextSweep, stamp + rowlessAge);
        }
        if (isDue(stamp)) {
            long next = states.collectExpired(stamp, rowAge, rowlessAge, changes);
            if (!changes.isEmpty() && rowlessAge != Long.MAX_VALUE) {
                next = Math.min(next, stamp + rowlessAge);
            }
            // A sweep reads every key, so it is kept to a small share of the time.
            nextSweep = Math.max(next, stamp + Math.max(SWEEP_PAUSE, states.rows() / 100));
        }
        changes.forEach(states::store);
        states.settle();
        return new Staged(changes, List.of(), List.of());
    }

    @Override
    public void rewind() {
        states.rewind();
    }

    @Override
    public boolean restore(Change change) {
        return states.store(change);
    }

    @Override
    public void restored(long watermark) {}

    @Override
    public long rows() {
        return states.rows();
    }

    @Override
    public long rowBytes() {
        return states.rowBytes();
    }
}
