package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.JetService;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.pipeline.Pipeline;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What a job runs, in either of Jet's two forms. */
public record JobDefinition(BiFunction<JetService, JobConfig, Job> named, Function<JetService, Job> light) {
    static JobDefinition of(Pipeline pipeline) {
        return new JobDefinition((jet, config) -> jet.newJob(pipeline, config), jet -> jet.newLightJob(pipeline));
    }

    static JobDefinition of(DAG dag) {
        return new JobDefinition((jet, config) -> jet.newJob(dag, config), jet -> jet.newLightJob(dag));
    }
}
