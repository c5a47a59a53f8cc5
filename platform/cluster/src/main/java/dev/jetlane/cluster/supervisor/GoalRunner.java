package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import dev.jetlane.state.ShardLog;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees to the goal of one name. The supervisor's thread asks it without ever blocking, and at most one step runs at a
 * time, so a slow name holds up no other. Fields that are not volatile belong to whoever holds {@code busy}.
 */
final class GoalRunner {
    private static final Logger LOG = LoggerFactory.getLogger(GoalRunner.class);
    private static final Duration STEP = Duration.ofSeconds(1);
    private static final int MAX_PROBLEM = 400;

    private final String name;
    private final JetJobs jobs;
    private final Executor workers;
    private final Runnable wake;
    private final InterimJob interim;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Backoff backoff = new Backoff();

    private volatile JobMembers members = JobMembers.NONE;
    private volatile @Nullable String problem;
    private volatile @Nullable String lastFailure;
    private volatile String stage = "it has not been started";
    private volatile boolean mayHaveJob;
    private volatile @Nullable GoalInputs settled;
    private @Nullable Started started;
    private @Nullable GoalInputs tried;
    private long settledAt;

    /** The outcome is the job's failure, or empty where it just ended. */
    private record Started(
            Job job, Object layout, JobMembers members, CompletableFuture<Optional<Throwable>> outcome) {}

    GoalRunner(String name, JetJobs jobs, Executor workers, Runnable wake) {
        this.name = name;
        this.jobs = jobs;
        this.workers = workers;
        this.wake = wake;
        this.interim = new InterimJob(jobs, workers, wake);
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    String explain() {
        String failure = lastFailure;
        return failure == null ? stage : stage + "; its last failure was: " + failure;
    }

    void mayHaveJob() {
        mayHaveJob = true;
    }

    /** Regrouped says that the members have changed since the supervisor last looked. */
    void pursue(Goal goal, JobMembers present, boolean regrouped) {
        members = present;
        var inputs = new GoalInputs(goal.getClass(), goal.inputs(), present);
        if (inputs.equals(settled)) {
            interim.stop();
        } else if (goal instanceof Goal.Run<?> run && run.urgent() && (regrouped || interim.isWanted())) {
            interim.keepRunning(run, inputs);
        }
        if (busy.compareAndSet(false, true)) {
            if (isDue(goal, inputs, System.nanoTime())) {
                workers.execute(() -> step(goal, inputs));
            } else {
                busy.set(false);
            }
        }
    }

    /** For a name that has no goal any more. Returns true once nothing of it is left. */
    boolean retire(JobMembers present) {
        interim.stop();
        if (mayHaveJob) {
            pursue(new Goal.Stop(name, () -> {}, () -> {}), present, false);
        }
        return !busy.get() && !mayHaveJob;
    }

    /** The member is stopping, so failures are no news. Any thread may call this. */
    void ignoreFailures() {
        members = JobMembers.NONE;
    }

    /** Another member is the master now. It replaces the named job, but cannot see a light one of this member's. */
    void resign() {
        ignoreFailures();
        interim.stop();
    }

    private boolean isDue(Goal goal, GoalInputs inputs, long now) {
        if (started != null && started.outcome().isDone()) {
            // A job that ends because a member has left is no news.
            if (started.members().equals(inputs.members())) {
                started.outcome().join().ifPresent(this::failed);
            }
            started = null;
            settled = null;
        }
        if (!inputs.equals(tried)) {
            tried = inputs;
            backoff.reset();
        }
        if (!inputs.equals(settled)) {
            return !backoff.isWaiting(now);
        }
        if (!(goal instanceof Goal.Run && backoff.isRepeating(now))) {
            problem = null;
        }
        return goal instanceof Goal.Repeat repeat
                && now - settledAt >= repeat.period().toNanos();
    }

    private void step(Goal goal, GoalInputs inputs) {
        boolean reached = false;
        try {
            reached = work(goal, inputs.members());
        } catch (RuntimeException | LinkageError e) {
            failed(e);
        } finally {
            settled = reached ? inputs : null;
            settledAt = System.nanoTime();
            busy.set(false);
            if (!reached || !(goal instanceof Goal.Repeat) || !members.equals(inputs.members())) {
                wake.run();
            }
        }
    }

    /** Returns false where it has to be called again. */
    private boolean work(Goal goal, JobMembers present) {
        if (goal instanceof Goal.Run<?> run) {
            return run(run, present);
        } else if (goal instanceof Goal.Stop stop) {
            stop.before().run();
            endJob();
            stop.after().run();
        } else if (goal instanceof Goal.Repeat repeat) {
            repeat.work().run();
        }
        return true;
    }

    private <L> boolean run(Goal.Run<L> goal, JobMembers present) {
        stage = "its topics are being prepared";
        L layout = goal.prepare().get().orElse(null);
        if (layout == null) {
            endJob();
            stage = "it waits for its topic";
            return true;
        }
        if (started == null
                || !started.layout().equals(layout)
                || !started.members().equals(present)) {
            stage = "it waits for rows to finish moving between members";
            if (!awaitWhileCurrent(jobs::canStart, present)) {
                return false;
            }
            endJob();
            if (!members.equals(present) || !jobs.isMaster()) {
                return false;
            }
            mayHaveJob = true;
            stage = "its job is starting";
            Job job = jobs.submit(name, goal.job().apply(layout));
            var outcome = job.getFuture().handle((done, failure) -> Optional.ofNullable(failure));
            var unused = outcome.thenRun(wake);
            started = new Started(job, layout, present, outcome);
        }
        Started now = started;
        boolean running =
                awaitWhileCurrent(() -> now.outcome().isDone() || now.job().getStatus() == JobStatus.RUNNING, present)
                        && !now.outcome().isDone();
        stage = running ? "its job is running" : "its job is starting";
        return running;
    }

    private boolean awaitWhileCurrent(BooleanSupplier condition, JobMembers present) {
        return Waiting.until(() -> !members.equals(present) || condition.getAsBoolean(), STEP)
                && members.equals(present);
    }

    private void endJob() {
        started = null;
        stage = "an earlier job of its name is being ended";
        jobs.end(name);
        mayHaveJob = false;
    }

    private void failed(Throwable failure) {
        boolean fenced = ShardLog.isFenced(failure);
        backoff.failed(System.nanoTime(), fenced);
        Throwable root = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .takeWhile(cause -> !(cause instanceof ExecutionException))
                .reduce(failure, (outer, inner) -> inner.getMessage() == null ? outer : inner);
        String text = fenced
                ? "Another job has taken over its shards; the cluster may be split"
                : Objects.requireNonNullElseGet(root.getMessage(), root::toString);
        text = text.substring(0, Math.min(text.length(), MAX_PROBLEM));
        if (!text.equals(problem) && !members.equals(JobMembers.NONE)) {
            LOG.warn("Trying '{}' again: {}", name, text);
            LOG.debug("The failure of '{}'", name, failure);
        }
        problem = text;
        lastFailure = text;
    }
}
