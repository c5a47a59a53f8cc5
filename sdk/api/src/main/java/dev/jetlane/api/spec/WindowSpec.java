package dev.jetlane.api.spec;

import java.util.List;

/** One version of a window that publishes its results. One that keeps them as rows is a {@link ViewSpec}. */
public record WindowSpec(String name, String version, WindowFold<?, ?> fold, String resultTopic) implements FoldSpec {
    public WindowSpec {
        if (resultTopic.equals(fold.events().topic())) {
            throw new IllegalArgumentException(
                    "Window '%s' would read its own results from '%s'; use another topic".formatted(name, resultTopic));
        }
    }

    @Override
    public List<EventsSpec<?>> inputs() {
        return List.of(fold.events());
    }
}
