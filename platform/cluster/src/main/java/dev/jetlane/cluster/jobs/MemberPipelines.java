package dev.jetlane.cluster.jobs;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.code.UnitCode;
import dev.jetlane.cluster.member.MemberServices;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.pipelines.JarClasses;
import dev.jetlane.pipelines.PipelineHost;
import dev.jetlane.pipelines.PipelineId;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives pipelines their jars' classes and the rows of views. */
public record MemberPipelines(DeployedCode deployed) implements PipelineHost {
    /** Jet cannot end a job while a stage waits, so a longer restore fails the job, which then waits outside Jet. */
    private static final Duration RESTORE = Duration.ofSeconds(10);

    /** The member holds a pipeline's jar until its job is gone, so the loader outlives this call. */
    @Override
    public ClassLoader classLoader(PipelineId pipeline) {
        try (UnitCode code = deployed.open(Unit.key(pipeline.name(), pipeline.version()), pipeline.generation())) {
            return code.jar().classLoader();
        }
    }

    @Override
    public List<JarClasses> jars() {
        return deployed.loaded();
    }

    @Override
    public <R> @Nullable R find(HazelcastInstance member, String view, String key, JsonReader<R> reader) {
        Backend backend = MemberServices.get(member, Backend.class);
        for (long since = System.nanoTime(); ; Waiting.pause(Waiting.STEP)) {
            try {
                return backend.find(view, key, reader);
            } catch (Refused e) {
                if (e.reason() != Refused.Reason.UNAVAILABLE || System.nanoTime() - since > RESTORE.toNanos()) {
                    throw e;
                }
            }
        }
    }
}
