package dev.jetlane.engine.operator;

import dev.jetlane.api.Functions;
import dev.jetlane.api.Slice;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.Keys;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a window's results. Thread-safe.
 *
 * @param topic null where the results are rows, which {@link WindowRowsOperator} takes from the outputs
 */
public record SliceResults<S>(
        Functions.Finish<S, ?> finish, @Nullable String topic, Binding binding) {

    /** Null for no result. Throws {@link Unreadable} where it cannot be made. It may spoil the state. */
    byte @Nullable [] value(Slice slice, @Nullable S state) {
        try {
            Object result = state == null ? null : finish.finish(state, slice);
            if (result == null) {
                return null;
            }
            if (topic != null) {
                return Output.valueFor(topic, slice.key(), result, binding);
            }
            Keys.requireUsable(SliceKeys.of(slice.key(), slice.start()));
            return new RowJson(binding).write(result);
        } catch (Throwable e) {
            throw Failures.asUnreadable("Making the result", e);
        }
    }

    Output output(Slice slice, byte @Nullable [] value, int revision) {
        if (topic == null) {
            return new Output("", SliceKeys.of(slice.key(), slice.start()), value, Map.of());
        }
        var headers = new LinkedHashMap<String, String>();
        headers.put("jetlane.window.start", slice.start().toString());
        headers.put("jetlane.window.end", slice.end().toString());
        if (revision > 0) {
            headers.put("jetlane.window.revision", Integer.toString(revision));
        }
        return new Output(topic, slice.key(), value, headers);
    }
}
