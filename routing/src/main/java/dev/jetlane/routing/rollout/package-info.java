/**
 * The decisions of a rollout, with no cluster, clock or thread in them.
 *
 * <p>Each gateway settles {@link dev.jetlane.routing.rollout.AnswerComparison}s and times requests into a {@link
 * dev.jetlane.routing.rollout.EvidenceRecorder}. The {@link dev.jetlane.routing.rollout.Evidence} of all gateways is added up,
 * {@link dev.jetlane.routing.rollout.Judge} turns it into a verdict, and {@link dev.jetlane.routing.rollout.Rollout}
 * says which state and weights follow.
 */
@NullMarked
package dev.jetlane.routing.rollout;

import org.jspecify.annotations.NullMarked;
