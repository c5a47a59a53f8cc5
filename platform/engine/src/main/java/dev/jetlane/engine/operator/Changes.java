package dev.jetlane.engine.operator;

import dev.jetlane.engine.stored.Entry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one shard has to make durable.
 *
 * @param rows the entries whose row is new, different or gone
 * @param failures the entries that have a failure, or had one until now
 * @param abandoned entries that were dropped although their failure stood
 */
public record Changes(
        List<Entry> entries, List<Output> outputs, List<Entry> rows, List<Entry> failures, List<Entry> abandoned) {
    public Changes() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Adds what has changed after these. */
    public void addAll(Changes later) {
        entries.addAll(later.entries);
        outputs.addAll(later.outputs);
        rows.addAll(later.rows);
        failures.addAll(later.failures);
        abandoned.addAll(later.abandoned);
    }

    /** Notes what it means that one entry has replaced another. */
    public void stored(@Nullable Entry before, Entry after) {
        if (!after.showsSameRow(before)) {
            rows.add(after);
        }
        if (after.notes().failure() != null || (before != null && before.notes().failure() != null)) {
            failures.add(after);
        }
    }
}
