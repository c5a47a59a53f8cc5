package dev.jetlane.dispatcher;

import com.hazelcast.jet.Util;
import com.hazelcast.jet.pipeline.JournalInitialPosition;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;

/** Pipelines as they are written for {@code spring-hazelcast-pipeline-dispatcher}, with nothing of Jetlane in them. */
public final class PlainPipelines {
    private PlainPipelines() {}

    public static Pipeline reversing(String requestMap, String responseMap, String suffix) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(Sources.<String, String>mapJournal(requestMap, JournalInitialPosition.START_FROM_OLDEST))
                .withoutTimestamps()
                .map(request -> Util.entry(request.getKey(), new StringBuilder(request.getValue()).reverse() + suffix))
                .writeTo(Sinks.map(responseMap));
        return pipeline;
    }
}
