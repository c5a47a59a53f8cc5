package dev.jetlane.engine.operator;

import dev.jetlane.engine.stored.Entry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One key: its stored entry and, from its first item until the next staging, its state as an object. */
final class Cell<S> implements Supplier<@Nullable Entry> {
    final String key;

    @Nullable
    Entry stored;

    @Nullable
    S state;

    /** Gives the state as it was after the last careful change; null after a quick one. */
    @Nullable
    Supplier<@Nullable S> copy;

    Entry.Notes notes = Entry.Notes.NONE;
    boolean touched;
    boolean changed;

    Cell(String key) {
        this.key = key;
    }

    @Override
    public @Nullable Entry get() {
        return stored;
    }
}
