package dev.jetlane.views.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.binding.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The states of a view's keys, or of one slice's. Each key keeps the bytes that were last staged, which lets {@link
 * #rewind} undo everything since. Only keys that are in use are also held as objects.
 */
final class States<E, S> {
    private static final int MAX_KEY_BYTES = 1024;

    /** Decoding a busy key's state after every staging is slow, and keeping a great many as objects is large. */
    private static final int MAX_WARM = 20_000;

    private final Folder<E, S> folder;
    private final long slice;
    private final Map<String, Cell<S>> cells = new HashMap<>();
    private List<Cell<S>> touched = new ArrayList<>();
    private List<Cell<S>> warm = List.of();
    private long rows;
    private long rowBytes;

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads of fetchAhead.
    private int fetched;

    States(Folder<E, S> folder, long slice) {
        this.folder = folder;
        this.slice = slice;
    }

    private static final class Cell<S> {
        final String key;
        byte @Nullable [] stored;
        long stamp;
        int rowLength;
        boolean touched;

        @Nullable
        S state;

        Cell(String key) {
            this.key = key;
        }
    }

    void fetchAhead(List<Event<E>> events) {
        int seen = 0;
        for (int i = 0; i < events.size(); i++) {
            Cell<S> cell = cells.get(events.get(i).key());
            if (cell != null && cell.state != null && cell.state.getClass() != Object.class) {
                seen++;
            }
        }
        fetched = seen;
    }

    /** The fast way: a failure leaves the state in doubt, and so throws {@link Rewind}. */
    void add(Event<E> event) {
        Cell<S> cell = touch(event.key());
        try {
            S before = cell.state;
            S after = folder.add(before, event);
            if (after != before) {
                cell.state = after;
            }
        } catch (Throwable e) {
            throw new Rewind(e);
        }
    }

    /**
     * The careful way: tries all that staging will do, and on a failure changes nothing and throws {@link Unreadable}.
     *
     * @return what undoes the event
     */
    Runnable addCarefully(Event<E> event) {
        Cell<S> cell = touch(event.key());
        S before = cell.state;
        try {
            S after = folder.add(before == null ? null : folder.copy(before), event);
            if (after != null) {
                entry(after, 0);
            }
            cell.state = after;
        } catch (Throwable e) {
            throw Failures.asUnreadable("The fold", e);
        }
        return () -> cell.state = before;
    }

    private Cell<S> touch(String key) {
        Cell<S> cell = cells.get(key);
        return cell != null && cell.touched ? cell : firstTouch(key, cell);
    }

    private Cell<S> firstTouch(String key, @Nullable Cell<S> known) {
        Cell<S> cell = known;
        if (cell == null) {
            cell = new Cell<>(requireUsable(key));
            cells.put(key, cell);
        }
        try {
            cell.state = stateOf(cell);
        } catch (Throwable e) {
            throw Failures.asUnreadable("Restoring the key's state", e);
        }
        cell.touched = true;
        touched.add(cell);
        return cell;
    }

    private @Nullable S stateOf(Cell<S> cell) {
        return cell.touched || cell.state != null || cell.stored == null ? cell.state : folder.decode(cell.stored);
    }

    private static String requireUsable(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        if (key.isEmpty() || bytes.length > MAX_KEY_BYTES) {
            throw new Unreadable("The key has %d bytes; it must have 1 to %d".formatted(bytes.length, MAX_KEY_BYTES));
        }
        if (!new String(bytes, UTF_8).equals(key)) {
            throw new Unreadable("The key is not valid Unicode");
        }
        return key;
    }

    private byte @Nullable [] entry(S state, long stamp) {
        byte[] row = folder.row(state);
        return row == null ? null : Entry.of(stamp, row, folder.encode(state));
    }

    /** Lists what has changed, and changes nothing itself, so a {@link Rewind} from here loses nothing. */
    void collect(long stamp, List<Change> changes) {
        try {
            for (Cell<S> cell : touched) {
                byte[] entry = cell.state == null ? null : entry(cell.state, stamp);
                if (entry != null || (cell.state == null && cell.stored != null)) {
                    changes.add(new Change(cell.key, slice, entry));
                }
            }
        } catch (Throwable e) {
            throw new Rewind(e);
        }
    }

    /** Takes a change as stored. An entry older than the one held, which only a replayed record can be, is ignored. */
    boolean store(Change change) {
        byte[] entry = change.entry();
        Cell<S> cell = entry == null ? cells.remove(change.key()) : cells.computeIfAbsent(change.key(), Cell::new);
        if (cell == null) {
            return true;
        }
        if (entry != null && Entry.stamp(entry) < cell.stamp) {
            return false;
        }
        int length = entry == null ? 0 : Entry.rowLength(entry);
        rows += Integer.signum(length) - Integer.signum(cell.rowLength);
        rowBytes += length - cell.rowLength;
        if (entry != null) {
            cell.rowLength = length;
            cell.stamp = Entry.stamp(entry);
            cell.stored = Entry.state(entry);
        }
        return true;
    }

    /** Forgets everything that has not been stored. */
    void rewind() {
        settle(false);
    }

    /** Ends a staging, once its changes have been stored. */
    void settle() {
        settle(folder.isWorthKeeping() && touched.size() <= MAX_WARM);
    }

    private void settle(boolean keep) {
        for (Cell<S> cell : warm) {
            if (!cell.touched) {
                cell.state = null;
            }
        }
        for (Cell<S> cell : touched) {
            cell.touched = false;
            if (!keep) {
                cell.state = null;
            }
            if (cell.stored == null) {
                cells.remove(cell.key);
            }
        }
        warm = keep ? touched : List.of();
        touched = new ArrayList<>();
    }

    /**
     * Lists the untouched keys that have reached their age as gone.
     *
     * @return when the next of the others will reach its age
     */
    long collectExpired(long now, long rowAge, long rowlessAge, List<Change> changes) {
        long next = Long.MAX_VALUE;
        for (Cell<S> cell : cells.values()) {
            long age = cell.rowLength > 0 ? rowAge : rowlessAge;
            if (cell.stored == null || age == Long.MAX_VALUE) {
                continue;
            }
            if (!cell.touched && cell.stamp + age <= now) {
                changes.add(new Change(cell.key, slice, null));
            } else {
                next = Math.min(next, cell.stamp + age);
            }
        }
        return next;
    }

    /** Hands over each key with a way to get its present state, and lists the stored ones as gone. */
    void close(BiConsumer<String, Supplier<@Nullable S>> reader, List<Change> changes) {
        for (Cell<S> cell : cells.values()) {
            reader.accept(cell.key, () -> stateOf(cell));
            if (cell.stored != null) {
                changes.add(new Change(cell.key, slice, null));
            }
        }
    }

    boolean isEmpty() {
        return cells.isEmpty();
    }

    long rows() {
        return rows;
    }

    long rowBytes() {
        return rowBytes;
    }
}
