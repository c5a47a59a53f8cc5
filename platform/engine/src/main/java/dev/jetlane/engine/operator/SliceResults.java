package dev.jetlane.engine.operator;

import dev.jetlane.api.Functions;
import dev.jetlane.api.Slice;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Failures;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Makes the records that a window publishes. Thread-safe. */
public record SliceResults<S>(Slicing slicing, Functions.Finish<S, ?> finish, String topic, Binding binding) {

    /** Null for no result. Throws {@link Unreadable} where it cannot be made. It may spoil the state. */
    byte @Nullable [] value(String key, long start, @Nullable S state) {
        try {
            Object result = state == null ? null : finish.finish(state, slicing.slice(key, start));
            return result == null ? null : Output.requireFit(binding.recordValue(result));
        } catch (Throwable e) {
            throw Failures.asUnreadable("Making the result", e);
        }
    }

    Output output(String key, long start, byte @Nullable [] value, int revision) {
        Slice slice = slicing.slice(key, start);
        var headers = new LinkedHashMap<String, String>();
        headers.put("jetlane.window.start", slice.start().toString());
        headers.put("jetlane.window.end", slice.end().toString());
        if (revision > 0) {
            headers.put("jetlane.window.revision", Integer.toString(revision));
        }
        return new Output(topic, key, value, headers);
    }
}
