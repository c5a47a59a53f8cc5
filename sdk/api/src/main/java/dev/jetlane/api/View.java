package dev.jetlane.api;

import dev.jetlane.api.spec.Names;

/**
 * The name of a view and the type of its rows. Services may read a view through a row type of their own: fields are
 * matched by name, and fields that the type lacks are ignored.
 */
public record View<R>(String name, Class<R> rowType) {
    public View {
        Names.requireName("View", name);
    }

    public static <R> View<R> named(String name, Class<R> rowType) {
        return new View<>(name, rowType);
    }
}
