/**
 * The sending end. The {@link dev.jetlane.dispatcher.client.Dispatcher} picks a version for each call and hands it to
 * that version's channel. A deployed version's channel has a sender to each member, which batches calls, probes the job
 * and resends what was lost; a plain pipeline's channel writes one entry per call. Nothing here blocks a caller.
 */
@NullMarked
package dev.jetlane.dispatcher.client;

import org.jspecify.annotations.NullMarked;
