/**
 * Makes the running jobs match the control state. It acts on the oldest member alone and keeps nothing that a successor
 * would need: {@link dev.jetlane.cluster.supervisor.Goals} says what should be, and one runner for each name sees to it.
 *
 * <p>Jet never restarts these jobs; a failure or a change of members gets a fresh one, which is faster. Both halves of a
 * split cluster have a supervisor. That is safe, since the broker lets only one of them write a shard.
 */
@NullMarked
package dev.jetlane.cluster.supervisor;

import org.jspecify.annotations.NullMarked;
