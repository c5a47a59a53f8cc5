/** {@code /api/topics}: publishing, topics and subscriptions over HTTP. The logic is in {@code messaging}. */
@NullMarked
package dev.jetlane.gateway.topics;

import org.jspecify.annotations.NullMarked;
