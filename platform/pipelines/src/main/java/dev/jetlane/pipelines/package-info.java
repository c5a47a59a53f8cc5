/**
 * Runs the Jet pipelines of deployed jars. A {@link dev.jetlane.pipelines.DeclaredPipeline} is built from a jar's class,
 * {@link dev.jetlane.pipelines.PipelineJob} submits it and resumes it from Jet's snapshots, and {@link
 * dev.jetlane.pipelines.PipelineMembers} sets a member up to find the jar's classes. The broker keeps what outlives the
 * cluster: positions and dead letters.
 */
@NullMarked
package dev.jetlane.pipelines;

import org.jspecify.annotations.NullMarked;
