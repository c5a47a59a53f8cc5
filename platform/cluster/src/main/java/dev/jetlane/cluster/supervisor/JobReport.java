package dev.jetlane.cluster.supervisor;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * The master's word on jobs.
 *
 * @param problems by job name, why it last failed or could not start
 */
public record JobReport(List<LiveJob> jobs, Map<String, String> problems) implements Serializable {
    public static final JobReport NONE = new JobReport(List.of(), Map.of());

    public record LiveJob(String name, String status) implements Serializable {}
}
