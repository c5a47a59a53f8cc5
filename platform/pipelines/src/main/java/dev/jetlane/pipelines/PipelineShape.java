package dev.jetlane.pipelines;

import java.io.Serializable;
import java.util.List;

/**
 * What a pipeline touches. It is stored with the deployment, so that no one needs the jar to know. Lists are sorted.
 *
 * @param maps the maps and other structures of the cluster that it writes
 * @param journals the maps whose event journals it reads
 * @param views those that it looks rows up in
 * @param stateful whether a stage remembers earlier items
 */
public record PipelineShape(
        List<String> reads,
        List<String> writes,
        List<String> maps,
        List<String> journals,
        List<String> views,
        boolean stateful)
        implements Serializable {

    /** Whether it keeps anything that is lost with the cluster, and so must then read its topics from the start. */
    public boolean rebuilds() {
        return stateful || !maps.isEmpty();
    }
}
