/** Rollouts over HTTP, and this gateway's driver of them. */
@NullMarked
package dev.jetlane.gateway.rollout;

import org.jspecify.annotations.NullMarked;
