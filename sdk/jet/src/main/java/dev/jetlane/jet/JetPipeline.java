package dev.jetlane.jet;

import com.hazelcast.jet.pipeline.Pipeline;

/**
 * A Jet pipeline that Jetlane deploys and keeps running. Each public class of a jar that implements this is one
 * pipeline, and needs a public constructor with no arguments.
 */
public interface JetPipeline {
    /** Shared with no view, window or service. */
    String name();

    /** Versions run side by side, each with its own jar's classes. */
    default String version() {
        return "v1";
    }

    /**
     * Called on every member, several times. It must build the same pipeline each time, and do nothing else. An
     * exception refuses the deploy.
     */
    Pipeline build(PipelineContext context);
}
