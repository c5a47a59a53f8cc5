/**
 * Runs rollouts. Their state is in the control log, so they outlive every process.
 *
 * <p>There is no leader. Each gateway's {@link dev.jetlane.cluster.rollout.RolloutDriver} watches its own calls, shares
 * the evidence, and judges the sum; the control log's compare-and-set lets one of them make each transition, together
 * with its change of route.
 */
@NullMarked
package dev.jetlane.cluster.rollout;

import org.jspecify.annotations.NullMarked;
