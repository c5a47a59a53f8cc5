package dev.jetlane.cluster.supervisor;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The master's word on jobs.
 *
 * @param problems by job name, why it last failed or could not start
 * @param pipelines by job name
 */
public record JobReport(List<LiveJob> jobs, Map<String, String> problems, Map<String, PipelinePhase> pipelines)
        implements Serializable {
    public static final JobReport NONE = new JobReport(List.of(), Map.of(), Map.of());

    public record LiveJob(String name, String status) implements Serializable {}

    /** How far a pipeline's job has come. Only one that reads no stream completes. */
    public enum PipelinePhase {
        STARTING,
        RUNNING,
        COMPLETED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A pipeline's state, as the status names it. */
    public String stateOf(String job) {
        return problems.containsKey(job)
                ? "failing"
                : pipelines.getOrDefault(job, PipelinePhase.STARTING).label();
    }
}
