package dev.jetlane.engine.operator;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.stored.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a view, or of one slice. A state is an object only between two stagings, and is read from its bytes after
 * each. So nothing that is not stored, such as what a row function did to it, can make rows depend on where commits fall.
 */
final class Cells<E, S> {
    private final Folder<E, S> folder;
    private final EntryTally tally;
    private final Map<String, Cell<S>> cells = new HashMap<>();
    private List<Cell<S>> touched = new ArrayList<>();

    Cells(Folder<E, S> folder, EntryTally tally) {
        this.folder = folder;
        this.tally = tally;
    }

    int fetchAhead(String key) {
        Cell<S> cell = cells.get(key);
        return cell != null && cell.state != null && cell.state.getClass() != Object.class ? 1 : 0;
    }

    /** The key's cell, with its state as an object. Throws {@link Unreadable} where that cannot be read. */
    Cell<S> touch(String key) {
        Cell<S> cell = cells.get(key);
        return cell != null && cell.touched ? cell : firstTouch(cell == null ? new Cell<>(key) : cell);
    }

    private Cell<S> firstTouch(Cell<S> cell) {
        if (cell.stored == null) {
            cells.put(cell.key, cell);
        } else {
            cell.state = storedState(cell);
            cell.notes = cell.stored.notes();
        }
        cell.touched = true;
        touched.add(cell);
        tally.touch();
        return cell;
    }

    /** A new object for the state as it was at the last staging. */
    @Nullable
    S storedState(Cell<S> cell) {
        byte[] bytes = cell.stored == null ? null : cell.stored.state();
        try {
            return bytes == null ? null : folder.decode(bytes);
        } catch (Throwable e) {
            throw Failures.asUnreadable("Restoring the key's state", e);
        }
    }

    void addQuickly(Cell<S> cell, Item.Event<E> event) {
        try {
            S before = cell.state;
            S after = folder.add(before, event);
            if (after != null) {
                // Writing a reference costs the collector something, even where it stays the same.
                if (after != before) {
                    cell.state = after;
                }
                if (cell.copy != null) {
                    cell.copy = null;
                }
                cell.changed = true;
            }
        } catch (Throwable e) {
            throw new Rewind(e);
        }
    }

    /**
     * On a failure changes nothing and throws {@link Unreadable}.
     *
     * @return what undoes the event
     */
    Runnable addCarefully(Cell<S> cell, Item.Event<E> event) {
        return changeCarefully(cell, state -> folder.add(state, event));
    }

    /** Like {@link #addCarefully}. The change gives null where it changes nothing. */
    @CanIgnoreReturnValue
    Runnable changeCarefully(Cell<S> cell, UnaryOperator<@Nullable S> change) {
        Supplier<@Nullable S> before = copyOf(cell);
        boolean changedBefore = cell.changed;
        Runnable undo = () -> {
            cell.state = before.get();
            cell.copy = before;
            cell.changed = changedBefore;
        };
        try {
            S after = change.apply(cell.state);
            if (after != null) {
                cell.copy = folder.keep(after);
                cell.state = after;
                cell.changed = true;
            }
            return undo;
        } catch (Throwable e) {
            Unreadable reason = Failures.asUnreadable("The fold", e);
            undo.run();
            throw reason;
        }
    }

    /** Gives a new object each time, for a state that events change in place. */
    Supplier<@Nullable S> copyOf(Cell<S> cell) {
        if (cell.copy != null) {
            return cell.copy;
        }
        S state = cell.state;
        if (state == null || !cell.changed) {
            return () -> state == null ? null : storedState(cell);
        }
        try {
            return folder.keep(state);
        } catch (Throwable e) {
            throw new Rewind(e);
        }
    }

    /** The state's bytes. Throws {@link Rewind} where a quick change has made it unfit to store. */
    byte @Nullable [] encode(Cell<S> cell) {
        try {
            return cell.state == null ? null : folder.encode(cell.state);
        } catch (Throwable e) {
            throw new Rewind(e);
        }
    }

    @Nullable
    Entry stored(String key) {
        Cell<S> cell = cells.get(key);
        return cell == null ? null : cell.stored;
    }

    List<Cell<S>> touched() {
        return touched;
    }

    Collection<Cell<S>> all() {
        return cells.values();
    }

    boolean isEmpty() {
        return cells.isEmpty();
    }

    /** Takes an entry as stored, and returns the one that it replaces. */
    @Nullable
    Entry store(Entry entry) {
        Cell<S> cell = entry.isRemoval() ? cells.remove(entry.key()) : cells.computeIfAbsent(entry.key(), Cell::new);
        if (cell == null) {
            return null;
        }
        Entry before = cell.stored;
        tally.replace(before, entry);
        // An entry that was read from a block has a copy of the key, which need not stay.
        cell.stored = entry.isRemoval()
                ? null
                : before == null
                        ? entry
                        : new Entry(cell.key, entry.slice(), entry.stamp(), entry.row(), entry.state(), entry.notes());
        return before;
    }

    /** Forgets everything that has not been stored. */
    void release() {
        for (Cell<S> cell : touched) {
            cell.touched = false;
            cell.changed = false;
            cell.state = null;
            cell.copy = null;
            cell.notes = Entry.Notes.NONE;
            if (cell.stored == null) {
                cells.remove(cell.key);
            }
        }
        touched = new ArrayList<>();
    }

    /** Has the next staging look again at each stored failure, or drop its note. */
    void revisitFailures(boolean retry, long stamp, List<Entry> entries) {
        for (Cell<S> cell : cells.values()) {
            Entry stored = cell.stored;
            if (stored == null || stored.notes().failure() == null || cell.changed) {
                continue;
            }
            if (retry) {
                touch(cell.key).changed = true;
            } else {
                Entry.Notes notes = stored.notes().withFailure(null);
                entries.add(new Entry(cell.key, stored.slice(), stamp, null, stored.state(), notes));
            }
        }
    }
}
