package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.core.JobSuspensionCause;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.code.UnitCode;
import dev.jetlane.cluster.supervisor.JobReport.PipelinePhase;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.internals.JobRecords;
import dev.jetlane.pipelines.FailureText;
import dev.jetlane.pipelines.PipelineJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one pipeline's job going. Jet carries it through a change of members; this submits it, resumes it after a failure,
 * and replaces it when its snapshot is lost. One thread at a time calls {@link #tend}.
 */
final class PipelineRunner {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineRunner.class);

    /** Each attempt publishes again what came after the last snapshot, so they grow rare unless callers are waiting. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    /** A resumed job meets what failed it within a snapshot's worth of events. */
    private static final Duration PROBATION = Duration.ofSeconds(10);

    private final PipelineUnit unit;
    private final PipelineJob pipeline;
    private final JetJobs jobs;
    private final DeployedCode deployed;
    private final Backoff backoff;
    private volatile PipelinePhase phase = PipelinePhase.STARTING;
    private volatile @Nullable String problem;
    private @Nullable Job running;
    private boolean failureNoted;
    private long attemptedAt;
    private long completedAt;

    /**
     * What the runner cannot see for itself.
     *
     * @param lostAt when the cluster last lost a partition with its backup, in epoch milliseconds, or 0
     * @param ownMaps the maps that no other pipeline fills
     */
    record Surroundings(long lostAt, Supplier<Boolean> viewsRestored, List<String> ownMaps) {}

    PipelineRunner(PipelineUnit unit, PipelineJob pipeline, JetJobs jobs, DeployedCode deployed) {
        this.unit = unit;
        this.pipeline = pipeline;
        this.jobs = jobs;
        this.deployed = deployed;
        this.backoff = unit.answers().isEmpty() ? new Backoff(LONGEST_WAIT) : new Backoff();
    }

    PipelinePhase phase() {
        return phase;
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    void tend(Surroundings around) {
        if (phase == PipelinePhase.COMPLETED && around.lostAt() < completedAt) {
            return;
        }
        Job job = running != null ? running : pipeline.find().orElse(null);
        running = null;
        if (job == null) {
            submit(around, around.lostAt() > 0);
            return;
        }
        JobStatus status = job.getStatus();
        if (unit.shape().rebuilds() && job.getSubmissionTime() < around.lostAt()) {
            submit(around, true);
        } else if (status == JobStatus.RUNNING) {
            running = job;
            noteRunning(job);
        } else if (status == JobStatus.COMPLETED) {
            phase = PipelinePhase.COMPLETED;
            completedAt = System.currentTimeMillis();
            problem = null;
        } else if (status == JobStatus.SUSPENDED || status == JobStatus.FAILED) {
            retry(job, status, around);
        } else {
            phase = PipelinePhase.STARTING;
        }
    }

    /** A job that answers requests counts as running only once its sources listen. */
    private void noteRunning(Job job) {
        failureNoted = false;
        if (phase == PipelinePhase.RUNNING
                || unit.answers().isEmpty()
                || JobRecords.hasSnapshot(pipeline.member(), job)) {
            phase = PipelinePhase.RUNNING;
        }
        if (System.nanoTime() - attemptedAt > PROBATION.toNanos()) {
            problem = null;
        }
    }

    private void retry(Job job, JobStatus status, Surroundings around) {
        phase = PipelinePhase.STARTING;
        String failure = failureOf(job, status);
        if (!failureNoted) {
            failureNoted = true;
            backoff.failed(System.nanoTime(), false);
            note(FailureText.of(failure));
            // The request that failed the job would fail it again. Its caller, and those behind it, time out.
            unit.answers()
                    .forEach(id -> pipeline.member().getMap(id.requestMap()).destroy());
        }
        if (backoff.isWaiting(System.nanoTime())) {
            return;
        }
        boolean keepsNothing = !unit.answers().isEmpty()
                && !unit.shape().stateful()
                && unit.filledMaps().isEmpty();
        if (status == JobStatus.FAILED || JobRecords.isSnapshotLost(failure) || keepsNothing) {
            submit(around, true);
        } else if (around.viewsRestored().get()) {
            job.resume();
            attempted();
        }
    }

    private static String failureOf(Job job, JobStatus status) {
        if (status == JobStatus.FAILED) {
            return job.isUserCancelled() ? "Its job was cancelled" : "Its job failed";
        }
        JobSuspensionCause cause = job.getSuspensionCause();
        return cause.dueToError() ? cause.errorCause() : "Its job was suspended";
    }

    private void note(String text) {
        if (!text.equals(problem)) {
            LOG.warn("Trying '{}' again: {}", unit.jobName(), text);
        }
        problem = text;
    }

    private void submit(Surroundings around, boolean again) {
        phase = PipelinePhase.STARTING;
        if (!jobs.canStart() || !around.viewsRestored().get() || !jobs.isMaster()) {
            return;
        }
        jobs.end(unit.jobName());
        if (again) {
            pipeline.clear(around.ownMaps());
        }
        try (UnitCode code = deployed.open(unit)) {
            pipeline.submit(code.pipeline(), JetJobs.supervisedConfig());
        }
        attempted();
    }

    private void attempted() {
        failureNoted = false;
        attemptedAt = System.nanoTime();
    }
}
