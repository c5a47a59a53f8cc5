package dev.jetlane.engine.operator;

import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.engine.event.Failures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a source view, and applies a declaration's filters. */
record SourceRowReader<S>(JsonReader<S> json, List<Functions.Test<S>> filters) {
    SourceRowReader(ViewBody.SourceRows<S> rows, Binding binding) {
        this(binding.rows(rows.view().rowType()), rows.filters());
    }

    /** Null for no row, and for one that is filtered out. Throws whatever the application's code throws. */
    @Nullable
    S read(byte @Nullable [] row) {
        S read = row == null ? null : json.read(row);
        for (Functions.Test<S> filter : filters) {
            if (read != null && !filter.test(read)) {
                return null;
            }
        }
        return read;
    }

    static String reason(Throwable failure) {
        return Failures.asUnreadable("Making the row", failure).reason();
    }
}
