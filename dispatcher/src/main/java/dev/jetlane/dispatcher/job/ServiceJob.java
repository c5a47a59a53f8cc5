package dev.jetlane.dispatcher.job;

import static com.hazelcast.jet.core.ProcessorMetaSupplier.preferLocalParallelismOne;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import dev.jetlane.dispatcher.VersionId;

/**
 * The definition of a service version's job. The job keeps no state and is not meant to be restarted by Jet: after any
 * failure or change of members, submit a fresh one. An old and a fresh job may safely overlap.
 */
public final class ServiceJob {
    private ServiceJob() {}

    public static Pipeline pipeline(VersionId id, ServiceSource source) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(Sources.<Object>streamFromProcessor(
                        "read " + id.requestMap(), preferLocalParallelismOne(() -> new RequestSource(id))))
                .withoutTimestamps()
                .writeTo(Sinks.fromProcessor(
                        "answer into " + id.responseMap(),
                        preferLocalParallelismOne(() -> new AnswerSink(id, source))));
        return pipeline;
    }
}
