package dev.jetlane.pipelines;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.api.TryAgainLater;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Why a pipeline's source or sink waits, for the status. Thread-safe. */
public final class PipelineWaits {
    private static final String MAP = "_jetlane.pipeline-waits";
    private static final long SHOWN_SECONDS = 4;

    /** Jet can neither snapshot nor cancel a processor that waits. */
    private static final Duration LONGEST = Duration.ofSeconds(10);

    private final IMap<String, String> reasons;
    private final String key;

    public PipelineWaits(HazelcastInstance member, PipelineId pipeline) {
        this.reasons = member.getMap(MAP);
        this.key = pipeline.toString();
    }

    /** Blocks. */
    public Optional<String> reason() {
        return Optional.ofNullable(reasons.get(key));
    }

    /** Shows the reason, and lets a moment pass. */
    void await(TryAgainLater why) {
        var unused = reasons.setAsync(key, "It waits. " + why.getMessage(), SHOWN_SECONDS, TimeUnit.SECONDS);
        Waiting.pause(RecordCodec.Patience.STEP);
    }

    /** Tries for a few seconds, and then fails the job, which goes on from its last snapshot. */
    <T> T briefly(Supplier<T> work) {
        for (long tries = LONGEST.dividedBy(RecordCodec.Patience.STEP); ; tries--) {
            try {
                return work.get();
            } catch (TryAgainLater why) {
                if (tries == 0) {
                    throw why;
                }
                await(why);
            }
        }
    }
}
