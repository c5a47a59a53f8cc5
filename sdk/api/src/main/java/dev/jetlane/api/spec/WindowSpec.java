package dev.jetlane.api.spec;

import dev.jetlane.api.Functions;
import java.time.Duration;
import java.util.List;

/** One version of a window. */
public record WindowSpec<E, S, O>(
        String name,
        String version,
        EventsSpec<E> events,
        Duration size,
        Duration step,
        Duration lateness,
        Functions.Create<S> create,
        Functions.AddInOrder<S, E> add,
        Functions.Finish<S, O> result,
        String resultTopic)
        implements FoldSpec {
    /** An event is added to every slice that covers it, so the overlap bounds the work per event. */
    private static final int MAX_OVERLAP = 1000;

    public WindowSpec {
        if (step.toMillis() < 1 || step.compareTo(size) > 0) {
            throw new IllegalArgumentException(
                    "Window '%s' has size %s and step %s; call tumbling or sliding, with a step from 1 ms to the size"
                            .formatted(name, size, step));
        }
        if (size.dividedBy(step) > MAX_OVERLAP) {
            throw new IllegalArgumentException(
                    "Window '%s' overlaps more than %d times; use a larger step".formatted(name, MAX_OVERLAP));
        }
        if (lateness.isNegative()) {
            throw new IllegalArgumentException("Window '%s' has lateness %s; use 0 or more".formatted(name, lateness));
        }
        if (resultTopic.equals(events.topic())) {
            throw new IllegalArgumentException(
                    "Window '%s' would read its own results from '%s'; use another topic".formatted(name, resultTopic));
        }
    }

    @Override
    public List<EventsSpec<?>> inputs() {
        return List.of(events);
    }
}
