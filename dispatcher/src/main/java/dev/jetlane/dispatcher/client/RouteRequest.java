package dev.jetlane.dispatcher.client;

import org.jspecify.annotations.Nullable;

/**
 * What a caller asked of routing, and whether it may call services that require a token.
 *
 * @param version the version to use, whatever the weights
 * @param stickyKey picks the version in place of chance
 */
public record RouteRequest(
        @Nullable String version, @Nullable String stickyKey, boolean hasToken) {
    /** Code that holds a {@link Dispatcher} is inside the cluster's network, and needs no token. */
    public static final RouteRequest TRUSTED = new RouteRequest(null, null, true);
}
