package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.SliceRange;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a window's results as rows. A row is an entry of its own, so it outlives the state that it was made from. */
public final class WindowRowsOperator<E> implements Operator<E> {
    private static final byte[] NO_STATE = {};

    private final Operator<E> window;
    private final PlainEntries rows;

    /** The window's outputs must be rows; see {@link SliceResults}. */
    public WindowRowsOperator(Operator<E> window) {
        this.window = window;
        this.rows = new PlainEntries(Entry.NO_SLICE, window.tally());
    }

    @Override
    public void apply(Item<E> item, Care care, long now) {
        window.apply(item, care, now);
    }

    @Override
    public String keyOf(Entry entry) {
        return entry.slice() == Entry.NO_SLICE ? SliceKeys.keyIn(entry.key()) : window.keyOf(entry);
    }

    @Override
    public long waitsUntil() {
        return window.waitsUntil();
    }

    @Override
    public void advance(Frontier frontier) {
        window.advance(frontier);
    }

    @Override
    public boolean isDue() {
        return window.isDue();
    }

    @Override
    public void revisitFailures(boolean retry) {
        window.revisitFailures(retry);
    }

    @Override
    public void prepare(long stamp, Changes changes) {
        window.prepare(stamp, changes);
    }

    @Override
    public void settle(long stamp, Changes changes) {
        window.settle(stamp, changes);
        for (Output result : changes.outputs()) {
            byte[] row = result.value();
            var entry = new Entry(
                    requireNonNull(result.key()),
                    Entry.NO_SLICE,
                    stamp,
                    row,
                    row == null ? null : NO_STATE,
                    Entry.Notes.NONE);
            changes.entries().add(entry);
            changes.stored(rows.store(entry), entry);
        }
        changes.outputs().clear();
    }

    @Override
    public void rewind() {
        window.rewind();
    }

    @Override
    public void restore(Entry entry) {
        if (entry.slice() == Entry.NO_SLICE) {
            rows.store(entry);
        } else {
            window.restore(entry);
        }
    }

    @Override
    public Stream<Supplier<@Nullable Entry>> entries() {
        return Stream.concat(window.entries(), rows.entries());
    }

    @Override
    public EntryTally tally() {
        return window.tally();
    }

    @Override
    public long nextTimer() {
        return window.nextTimer();
    }

    @Override
    public @Nullable SliceRange forgotten() {
        return window.forgotten();
    }
}
