/**
 * A view's Jet job: Jet's Kafka source, a stage that decodes, a partitioned edge, and a sink that folds and commits.
 *
 * <p>An application's code never runs on one of Jet's threads, since Jet cannot end a job whose thread does not come back.
 * Only records travel on the edges, so Jet's item counts are counts of records; positions travel beside them as signals.
 */
@NullMarked
package dev.jetlane.views.job;

import org.jspecify.annotations.NullMarked;
