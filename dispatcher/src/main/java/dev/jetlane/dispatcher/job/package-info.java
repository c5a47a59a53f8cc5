/**
 * The Jet job of one service version, built by {@link dev.jetlane.dispatcher.job.ServiceJob}. On each member its source
 * takes the batches written to that member's share of the request map, and its sink has them answered into the response
 * map. Handlers run on the version's own threads, never on Jet's, so one that hangs cannot keep the job from ending.
 */
@NullMarked
package dev.jetlane.dispatcher.job;

import org.jspecify.annotations.NullMarked;
