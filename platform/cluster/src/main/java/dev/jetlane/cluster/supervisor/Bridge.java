package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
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
final class Bridge {
    private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);

    private final Jobs jobs;
    private final Executor workers;
    private final Runnable wake;
    private final Backoff backoff = new Backoff();
    private @Nullable Span span;
    private boolean wanted;

    private record Span(Situation situation, CompletableFuture<Job> job, CompletableFuture<?> ended) {}

    Bridge(Jobs jobs, Executor workers, Runnable wake) {
        this.jobs = jobs;
        this.workers = workers;
        this.wake = wake;
    }

    boolean isWanted() {
        return wanted;
    }

    void keepUp(Goal.Run<?> goal, Situation situation) {
        long now = System.nanoTime();
        if (span != null && !span.situation().equals(situation)) {
            takeDown();
            backoff.reset();
        } else if (span != null && span.ended().isDone()) {
            span = null;
            backoff.failed(now, false);
        }
        wanted = true;
        if (span == null && !backoff.isWaiting(now)) {
            var job = CompletableFuture.supplyAsync(() -> jobs.submitLight(pipeline(goal)), workers);
            var ended = job.thenCompose(Job::getFuture)
                    .whenComplete((done, failure) -> LOG.debug("A light job ended", failure));
            var unused = ended.whenComplete((done, failure) -> wake.run());
            span = new Span(situation, job, ended);
        }
    }

    void takeDown() {
        wanted = false;
        if (span != null) {
            var unused = span.job().thenAcceptAsync(jobs::cancelLight, workers);
            span = null;
        }
    }

    private static <L> Pipeline pipeline(Goal.Run<L> goal) {
        return goal.pipeline().apply(goal.prepare().get().orElseThrow());
    }
}
