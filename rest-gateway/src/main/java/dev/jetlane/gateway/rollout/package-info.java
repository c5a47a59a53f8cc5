/** Rollouts over HTTP. */
@NullMarked
package dev.jetlane.gateway.rollout;

import org.jspecify.annotations.NullMarked;
