package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.Job;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A light job that serves an urgent goal while its named job cannot. Jet starts no named job until partitions have their
 * backups again, which takes longer the more rows there are; a light one starts at once. Used by the supervisor's thread,
 * and never blocks it.
 */
final class InterimJob {
    private static final Logger LOG = LoggerFactory.getLogger(InterimJob.class);

    private final JetJobs jobs;
    private final Executor workers;
    private final Runnable wake;
    private final Backoff backoff = new Backoff();
    private @Nullable Attempt attempt;
    private boolean wanted;

    private record Attempt(GoalInputs inputs, CompletableFuture<Job> job, CompletableFuture<?> ended) {}

    InterimJob(JetJobs jobs, Executor workers, Runnable wake) {
        this.jobs = jobs;
        this.workers = workers;
        this.wake = wake;
    }

    boolean isWanted() {
        return wanted;
    }

    void keepRunning(Goal.Run<?> goal, GoalInputs inputs) {
        long now = System.nanoTime();
        if (attempt != null && !attempt.inputs().equals(inputs)) {
            stop();
            backoff.reset();
        } else if (attempt != null && attempt.ended().isDone()) {
            attempt = null;
            backoff.failed(now, false);
        }
        wanted = true;
        if (attempt == null && !backoff.isWaiting(now)) {
            var job = CompletableFuture.supplyAsync(() -> jobs.submitLight(definition(goal)), workers);
            var ended = job.thenCompose(Job::getFuture)
                    .whenComplete((done, failure) -> LOG.debug("A light job ended", failure));
            var unused = ended.whenComplete((done, failure) -> wake.run());
            attempt = new Attempt(inputs, job, ended);
        }
    }

    void stop() {
        wanted = false;
        if (attempt != null) {
            var unused = attempt.job().thenAcceptAsync(jobs::cancelLight, workers);
            attempt = null;
        }
    }

    private static <L> JobDefinition definition(Goal.Run<L> goal) {
        return goal.job().apply(goal.prepare().get().orElseThrow());
    }
}
