/**
 * What a Jet pipeline is written against. Implement {@link dev.jetlane.jet.JetPipeline}, build an ordinary Jet pipeline
 * with the help of the {@link dev.jetlane.jet.PipelineContext}, and deploy the jar.
 */
@NullMarked
package dev.jetlane.jet;

import org.jspecify.annotations.NullMarked;
