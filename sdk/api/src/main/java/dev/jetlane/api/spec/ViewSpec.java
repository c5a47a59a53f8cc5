package dev.jetlane.api.spec;

import dev.jetlane.api.View;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One version of a view. */
public record ViewSpec<E, R>(
        View<R> view,
        String version,
        EventsSpec<E> events,
        Aggregation<E, R> aggregation,
        @Nullable Duration expiry,
        boolean deleteOnNull)
        implements FoldSpec<E> {
    @Override
    public String name() {
        return view.name();
    }
}
