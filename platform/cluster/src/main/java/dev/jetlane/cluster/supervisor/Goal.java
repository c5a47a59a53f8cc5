package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.pipeline.Pipeline;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the supervisor should see to under one name. Its functions may block, and run on a thread of that name's own. */
public sealed interface Goal {
    /** Compared with {@code equals}. When they or the members change, the goal is pursued again at once. */
    Object inputs();

    /**
     * Keeps one job running.
     *
     * @param prepare makes what the job needs. The job is replaced if the result differs, and stopped if it is empty
     * @param urgent whether callers wait for the job, and two of it may safely overlap
     */
    record Run<L>(Object inputs, Supplier<Optional<L>> prepare, Function<L, JobDefinition> job, boolean urgent)
            implements Goal {
        public static <L> Run<L> of(L layout, Function<L, Pipeline> pipeline) {
            return new Run<>(layout, () -> Optional.of(layout), pipeline.andThen(JobDefinition::of), false);
        }
    }

    /** Ends the job of this name between two steps. If any of that fails, all is done again. */
    record Stop(Object inputs, Runnable before, Runnable after) implements Goal {}

    /** Work to do now and then. */
    record Repeat(Object inputs, Duration period, Runnable work) implements Goal {}
}
