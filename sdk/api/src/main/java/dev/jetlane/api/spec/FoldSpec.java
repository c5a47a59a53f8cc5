package dev.jetlane.api.spec;

/** A view or a window: something that folds a topic by key. */
public sealed interface FoldSpec<E> permits ViewSpec, WindowSpec {
    String name();

    String version();

    EventsSpec<E> events();
}
