package dev.jetlane.cluster.supervisor;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.JetException;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The supervisor's calls to Jet. Each may block. */
final class JetJobs {
    private static final String MARK = "jetlane.supervised";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final HazelcastInstance member;

    JetJobs(HazelcastInstance member) {
        this.member = member;
    }

    /** A named job that is submitted while partitions move is put off for seconds, so it pays to wait for this. */
    boolean canStart() {
        return member.getPartitionService().isClusterSafe();
    }

    boolean isMaster() {
        return new Members(member).isMaster();
    }

    Job submit(String name, JobDefinition job) {
        return job.named()
                .apply(member.getJet(), supervisedConfig().setName(name).setAutoScaling(false));
    }

    /** Marks a job as ours, so that a later master ends it if it is no longer wanted. */
    static JobConfig supervisedConfig() {
        return new JobConfig().setArgument(MARK, true);
    }

    /** Starts at once, whatever the partitions are doing, but has no name to show. */
    Job submitLight(JobDefinition job) {
        return job.light().apply(member.getJet());
    }

    /** Returns when no job has this name, whoever submitted it. */
    void end(String name) {
        Job job = member.getJet().getJob(name);
        if (job != null && !job.getStatus().isTerminal()) {
            cancel(job);
            Waiting.result(job.getFuture().handle((done, failure) -> name), PATIENCE, "Ending the earlier job");
        }
    }

    /** Jet logs an error for a light job that is cancelled while it starts. */
    void cancelLight(Job job) {
        Waiting.until(() -> job.getFuture().isDone() || member.getJet().getJob(job.getId()) != null, PATIENCE);
        if (!job.getFuture().isDone()) {
            cancel(job);
        }
    }

    static void cancel(Job job) {
        try {
            job.cancel();
        } catch (IllegalStateException | JetException ending) {
            // It has ended, or is already on its way.
        }
    }

    List<String> supervised() {
        return running()
                .map(Job::getConfig)
                .filter(config -> config.getArgument(MARK) != null)
                .map(config -> requireNonNull(config.getName()))
                .toList();
    }

    List<JobReport.LiveJob> live() {
        return running()
                .map(job -> new JobReport.LiveJob(
                        Objects.requireNonNullElseGet(job.getName(), job::getIdString),
                        job.getStatus().name()))
                .sorted(Comparator.comparing(JobReport.LiveJob::name))
                .toList();
    }

    private Stream<Job> running() {
        return member.getJet().getJobs().stream()
                .filter(job -> !job.isLightJob() && !job.getStatus().isTerminal());
    }
}
