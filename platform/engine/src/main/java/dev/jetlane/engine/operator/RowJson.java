package dev.jetlane.engine.operator;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.stored.Entry;
import org.jspecify.annotations.Nullable;

/** Writes rows. */
record RowJson(Binding binding) {
    static final int MAX_BYTES = 1 << 20;

    /** In the form of {@link Entry#row}. */
    byte @Nullable [] write(@Nullable Object row) {
        if (row == null) {
            return null;
        }
        byte[] json = binding.json(row);
        if (json[0] != '{') {
            throw new Unreadable("A row must be a record or another class with fields, not a "
                    + row.getClass().getName());
        }
        if (json.length > MAX_BYTES) {
            throw new Unreadable("The row would have %d bytes; the limit is %d".formatted(json.length, MAX_BYTES));
        }
        binding.records().requireRowFits(json);
        return Entry.asRow(json);
    }
}
