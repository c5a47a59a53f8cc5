package dev.jetlane.api.spec;

import dev.jetlane.api.Functions;
import java.time.Duration;

/** How a window makes its results, wherever they go. */
public record WindowFold<E, S>(
        EventsSpec<E> events,
        WindowShape shape,
        Duration lateness,
        Functions.Create<S> create,
        Functions.AddInOrder<S, E> add,
        Functions.Finish<S, ?> result) {}
