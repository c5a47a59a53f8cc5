package dev.jetlane.testkit;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.views.fold.Change;
import dev.jetlane.views.fold.Entry;
import dev.jetlane.views.fold.Event;
import dev.jetlane.views.fold.Input;
import dev.jetlane.views.fold.Staged;
import dev.jetlane.views.fold.Table;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One view or window. It is staged after every record, so its states make the same trip through bytes as on a member. */
final class Folding<E> {
    private final FoldSpec<E> spec;
    private final Table<E> table;
    private final NavigableMap<String, byte[]> rows = new TreeMap<>();
    private long newest = Long.MIN_VALUE;

    Folding(FoldSpec<E> spec, Binding binding) {
        this.spec = spec;
        this.table = Table.of(spec, binding);
    }

    FoldSpec<E> spec() {
        return spec;
    }

    NavigableMap<String, byte[]> rows() {
        return rows;
    }

    /** Throws {@link Unreadable} for a dead letter. */
    void add(Input input, long now) {
        Event<E> event = table.read(input, now);
        table.add(event, true);
        newest = Math.max(newest, event.time());
    }

    /** As on a member, event time follows the newest event, moves with the clock while none comes, and never passes it. */
    Staged stage(long now, long quietMillis) {
        if (newest != Long.MIN_VALUE) {
            newest += quietMillis;
            table.advance(Math.min(newest, now));
        }
        Staged staged = table.stage(now);
        for (Change change : staged.changes()) {
            byte[] entry = change.entry();
            ByteBuffer json = entry == null ? ByteBuffer.allocate(0) : Entry.row(entry);
            if (json.hasRemaining()) {
                byte[] row = new byte[json.remaining()];
                json.get(row);
                rows.put(change.key(), row);
            } else {
                rows.remove(change.key());
            }
        }
        return staged;
    }
}
