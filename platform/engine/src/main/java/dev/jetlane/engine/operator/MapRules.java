package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.binding.Binding;
import dev.jetlane.engine.stored.Entry;
import org.jspecify.annotations.Nullable;

/** A row for each of the source's. An entry keeps the source's row only where that has failed. */
final class MapRules<S> implements DerivedRules {
    private static final byte[] NOTHING = {};

    private final SourceRowReader<S> source;
    private final Functions.Extract<S, ?> row;
    private final RowJson json;

    MapRules(ViewBody.Mapped<S, ?> body, Binding binding) {
        this.source = new SourceRowReader<>(body.rows(), binding);
        this.row = body.row();
        this.json = new RowJson(binding);
    }

    @Override
    public void take(int branch, String key, byte @Nullable [] value, DerivedState state) {
        try {
            S read = source.read(value);
            byte[] made = read == null ? null : json.write(row.from(read));
            if (made == null) {
                state.rows.remove(key);
            } else {
                state.rows.put(key, NOTHING, made, null);
            }
        } catch (Throwable e) {
            state.rows.put(key, requireNonNull(value), null, SourceRowReader.reason(e));
        }
    }

    @Override
    public void retry(Entry failed, DerivedState state) {
        take(0, failed.key(), failed.state(), state);
    }
}
