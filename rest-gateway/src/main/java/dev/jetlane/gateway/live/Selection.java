package dev.jetlane.gateway.live;

import org.jspecify.annotations.Nullable;

/**
 * What a reader follows.
 *
 * @param version null to follow the active version, also through a switch
 * @param key null for all rows
 */
record Selection(
        String view, @Nullable String version, @Nullable String key) {}
