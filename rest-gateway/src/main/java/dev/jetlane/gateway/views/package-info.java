/** Reads of views' rows under {@code /api/views}, straight from their maps. */
@NullMarked
package dev.jetlane.gateway.views;

import org.jspecify.annotations.NullMarked;
