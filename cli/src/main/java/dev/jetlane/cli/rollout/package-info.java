/** The commands that start, follow and steer rollouts, and that open the console. The gateways do the work. */
@NullMarked
package dev.jetlane.cli.rollout;

import org.jspecify.annotations.NullMarked;
