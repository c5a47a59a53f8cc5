package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Arrival;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.stored.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row for each key. A row is a function of its state alone: where that function fails, the state stays, and the key
 * has a failure in place of a row until its state changes.
 */
public final class ViewOperator<E, S> implements Operator<E> {
    /** How long a deleted key is remembered at the least, to outrank events that were written before the deletion. */
    private static final long DELETED_AGE = Duration.ofDays(1).toMillis();

    private static final long LETTERS_PAUSE = Duration.ofHours(1).toMillis();
    private static final long SWEEP_PAUSE = 1000;

    private final Folder<E, S> folder;
    private final Activity activity;
    private final @Nullable Duration expiry;
    private final EntryTally tally = new EntryTally();
    private final Cells<E, S> cells;
    private Frontier frontier = Frontier.START;
    private long nextSweep = Long.MAX_VALUE;
    private long sweepsRestUntil;
    private @Nullable Boolean retryFailures;

    public ViewOperator(Folder<E, S> folder, @Nullable Duration expiry, Activity activity) {
        this.folder = folder;
        this.expiry = expiry;
        this.activity = activity;
        this.cells = new Cells<>(folder, tally);
    }

    @Override
    public void apply(Item<E> item, Care care) {
        if (item instanceof Item.Event<E> event) {
            activity.begin(event.key());
            add(cells.touch(event.key()), event, care);
        } else if (item instanceof Item.Deletion<E> deletion) {
            activity.begin(deletion.key());
            delete(cells.touch(deletion.key()), deletion, care);
        } else if (item instanceof Item.Rejection<E> rejection) {
            throw new Unreadable(rejection.reason());
        }
    }

    private void add(Cell<S> cell, Item.Event<E> event, Care care) {
        Arrival deleted = cell.notes.deletion();
        // A fold takes events in the order that they come, but a replayed one must not outlive a later deletion.
        if (deleted != null
                && (care == Care.REPLAY || folder instanceof LatestFolder)
                && !event.source().arrival().isAfter(deleted)) {
            return;
        }
        if (care == Care.QUICK) {
            cells.addQuickly(cell, event);
        } else {
            cells.addCarefully(cell, event);
        }
    }

    private void delete(Cell<S> cell, Item.Deletion<E> deletion, Care care) {
        Arrival arrival = deletion.source().arrival();
        Arrival deleted = cell.notes.deletion();
        if (deletion.doubtful() && cell.state == null && deleted == null) {
            throw EventReader.unknownRow();
        }
        if (cell.state instanceof LatestFolder.Winner winner) {
            if (!arrival.isAfter(winner.arrival())) {
                return;
            }
        } else if (care == Care.REPLAY
                && cell.state != null
                && (cell.changed || requireNonNull(cell.stored).stamp() > arrival.timestamp())) {
            throw new Unreadable("The row has been written since this deletion; publish it again if it still holds");
        }
        cell.state = null;
        cell.copy = null;
        cell.notes = Entry.Notes.of(deleted == null || arrival.isAfter(deleted) ? arrival : deleted, null, 0);
        cell.changed = true;
    }

    @Override
    public int fetchAhead(String key) {
        return cells.fetchAhead(key);
    }

    @Override
    public long waitsUntil() {
        return Math.max(nextSweep, sweepsRestUntil);
    }

    @Override
    public void advance(Frontier reached) {
        frontier = reached;
    }

    @Override
    public boolean isDue() {
        return frontier.readThrough() >= waitsUntil() || retryFailures != null;
    }

    @Override
    public void revisitFailures(boolean retry) {
        retryFailures = tally.counts().failures() == 0 ? null : retry;
    }

    @Override
    public void prepare(long stamp, Changes changes) {
        if (retryFailures != null) {
            cells.revisitFailures(retryFailures, stamp, changes.entries());
        }
        for (Cell<S> cell : cells.touched()) {
            if (cell.changed) {
                activity.begin(cell.key);
                changes.entries()
                        .add(entry(folder, cell.key, stamp, cells.encode(cell), cell.state, cell.notes.deletion()));
            }
        }
    }

    /** Takes the state's bytes, made before the row function can have changed it. */
    static <S> Entry entry(
            Folder<?, S> folder,
            String key,
            long stamp,
            byte @Nullable [] bytes,
            @Nullable S state,
            @Nullable Arrival deletion) {
        try {
            byte[] row = state == null ? null : folder.row(state);
            return new Entry(key, Entry.NO_SLICE, stamp, row, bytes, Entry.Notes.of(deletion, null, 0));
        } catch (Throwable e) {
            if (folder instanceof LatestFolder) {
                throw new Rewind(e);
            }
            String failure = Failures.asUnreadable("Making the row", e).reason();
            return new Entry(key, Entry.NO_SLICE, stamp, null, bytes, Entry.Notes.of(deletion, failure, 0));
        }
    }

    @Override
    public void settle(long stamp, Changes changes) {
        retryFailures = null;
        changes.entries().forEach(entry -> store(entry, changes));
        cells.release();
        if (isDue()) {
            List<Entry> aged = sweep(stamp);
            aged.forEach(entry -> store(entry, changes));
            changes.entries().addAll(aged);
        }
    }

    private void store(Entry entry, Changes changes) {
        if (take(entry)) {
            changes.failures().add(entry);
        }
    }

    private boolean take(Entry entry) {
        if (!entry.isRemoval()) {
            nextSweep = Math.min(nextSweep, agesAt(entry));
        }
        return cells.store(entry);
    }

    private long agesAt(Entry entry) {
        if (entry.state() != null) {
            return expiry == null ? Long.MAX_VALUE : entry.stamp() + expiry.toMillis();
        }
        return entry.stamp() + DELETED_AGE;
    }

    private List<Entry> sweep(long stamp) {
        var aged = new ArrayList<Entry>();
        nextSweep = Long.MAX_VALUE;
        for (Cell<S> cell : cells.all()) {
            Entry entry = requireNonNull(cell.stored);
            long due = agesAt(entry);
            if (due > frontier.readThrough()) {
                nextSweep = Math.min(nextSweep, due);
            } else if (entry.state() != null) {
                aged.add(new Entry(
                        cell.key,
                        Entry.NO_SLICE,
                        stamp,
                        null,
                        null,
                        Entry.Notes.of(entry.notes().deletion(), null, 0)));
            } else if (frontier.oldestLetter() > due) {
                aged.add(Entry.removal(cell.key, Entry.NO_SLICE, stamp));
            } else {
                nextSweep = Math.min(nextSweep, frontier.readThrough() + LETTERS_PAUSE);
            }
        }
        // A sweep reads every key, so it is kept to a small share of the time.
        sweepsRestUntil =
                frontier.readThrough() + Math.max(SWEEP_PAUSE, cells.all().size() / 100);
        return aged;
    }

    @Override
    public void rewind() {
        cells.release();
    }

    @Override
    public void restore(Entry entry) {
        take(entry);
    }

    @Override
    public Stream<Supplier<@Nullable Entry>> entries() {
        return cells.all().stream().map(cell -> cell);
    }

    @Override
    public EntryTally tally() {
        return tally;
    }
}
