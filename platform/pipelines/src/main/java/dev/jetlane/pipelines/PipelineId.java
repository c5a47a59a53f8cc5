package dev.jetlane.pipelines;

import dev.jetlane.state.Namespace;
import java.io.Serializable;

/**
 * One deployed version of a pipeline, and the names that follow from it.
 *
 * @param generation tells apart deployments that reuse a name and version, so that none finds another's positions
 */
public record PipelineId(String name, String version, long generation) implements Serializable {
    /** The reverse of {@link #toString}. A name has no dot, but a version may. */
    static PipelineId parse(String text) {
        int first = text.indexOf('.');
        int last = text.lastIndexOf('.');
        return new PipelineId(
                text.substring(0, first), text.substring(first + 1, last), Long.parseLong(text.substring(last + 1)));
    }

    public String jobName() {
        return "pipeline " + name + " " + version;
    }

    String positionsTopic(Namespace namespace) {
        return namespace.ownTopic("pipeline." + this + ".positions");
    }

    @Override
    public String toString() {
        return name + "." + version + "." + generation;
    }
}
