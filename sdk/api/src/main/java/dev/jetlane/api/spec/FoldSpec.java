package dev.jetlane.api.spec;

import java.util.List;

/** A view or a window: something that keeps state by key. */
public sealed interface FoldSpec permits ViewSpec, WindowSpec {
    String name();

    String version();

    /** How it reads events. Several may read one topic. */
    List<EventsSpec<?>> inputs();

    /** The users' topics that it reads, each once. */
    default List<String> topics() {
        return inputs().stream().map(EventsSpec::topic).distinct().toList();
    }
}
