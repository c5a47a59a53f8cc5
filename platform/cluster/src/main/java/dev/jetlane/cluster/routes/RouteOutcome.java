package dev.jetlane.cluster.routes;

import org.jspecify.annotations.Nullable;

/**
 * The result of a change that is stored, and that gateways must follow.
 *
 * @param pending a sentence on what has yet to happen; null where every gateway follows the change
 */
public record RouteOutcome<T>(T value, @Nullable String pending) {}
