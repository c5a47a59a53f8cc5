package dev.jetlane.cluster.supervisor;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import dev.jetlane.cluster.Waiting;
import dev.jetlane.state.ShardLog;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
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
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final Duration STEP = Duration.ofSeconds(1);
    private static final int MAX_PROBLEM = 400;

    private final String name;
    private final Jobs jobs;
    private final Executor workers;
    private final Runnable wake;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Backoff backoff = new Backoff();

    private volatile Set<UUID> members = Set.of();
    private volatile @Nullable String problem;
    private volatile boolean mayHaveJob;
    private volatile @Nullable Started bridge;
    private @Nullable Started named;
    private @Nullable Situation tried;
    private @Nullable Situation settled;
    private long settledAt;

    private record Situation(Class<?> kind, Object inputs, Set<UUID> members) {}

    /** The outcome is the job's failure, or empty where it just ended. */
    private record Started(Job job, Object layout, Set<UUID> members, CompletableFuture<Optional<Throwable>> outcome) {
        boolean serves(Object wanted, Set<UUID> present) {
            return !outcome.isDone() && layout.equals(wanted) && members.equals(present);
        }
    }

    Keeper(String name, Jobs jobs, Executor workers, Runnable wake) {
        this.name = name;
        this.jobs = jobs;
        this.workers = workers;
        this.wake = wake;
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    void mayHaveJob() {
        mayHaveJob = true;
    }

    void pursue(Goal goal, Set<UUID> present) {
        members = present;
        if (!busy.compareAndSet(false, true)) {
            return;
        }
        var situation = new Situation(goal.getClass(), goal.inputs(), present);
        if (isDue(goal, situation, System.nanoTime())) {
            workers.execute(() -> step(goal, situation));
        } else {
            busy.set(false);
        }
    }

    /** For a name that has no goal any more. Returns true once nothing of it is left. */
    boolean retire(Set<UUID> present) {
        if (mayHaveJob) {
            pursue(new Goal.Stop(name, () -> {}, () -> {}), present);
        }
        return !busy.get() && !mayHaveJob;
    }

    /** Another member is the master now, and cannot see a light job of this one's. */
    void resign() {
        members = Set.of();
        workers.execute(this::endBridge);
    }

    private boolean isDue(Goal goal, Situation situation, long now) {
        if (named != null && named.outcome().isDone()) {
            named.outcome().join().ifPresent(this::failed);
            named = null;
            settled = null;
        }
        if (!situation.equals(tried)) {
            tried = situation;
            backoff.reset();
        }
        if (situation.equals(settled) && !backoff.isRepeating(now)) {
            problem = null;
        }
        return !backoff.isWaiting(now)
                && (!situation.equals(settled)
                        || (goal instanceof Goal.Repeat repeat
                                && now - settledAt >= repeat.period().toNanos()));
    }

    private void step(Goal goal, Situation situation) {
        settled = null;
        try {
            if (work(goal, situation.members())) {
                settled = situation;
                settledAt = System.nanoTime();
            }
        } catch (RuntimeException | LinkageError e) {
            failed(e);
        } finally {
            busy.set(false);
            wake.run();
        }
    }

    /** Returns false where it has to be called again. */
    private boolean work(Goal goal, Set<UUID> present) {
        if (goal instanceof Goal.Run<?> run) {
            return run(run, present);
        } else if (goal instanceof Goal.Stop stop) {
            stop.before().run();
            endJobs();
            stop.after().run();
        } else if (goal instanceof Goal.Repeat repeat) {
            repeat.work().run();
        }
        return true;
    }

    /**
     * Jet starts no named job until partitions have their backups again, which takes longer the more rows there are. A
     * light job serves an urgent goal until then.
     */
    private <L> boolean run(Goal.Run<L> goal, Set<UUID> present) {
        L layout = goal.prepare().get().orElse(null);
        if (layout == null) {
            endJobs();
            return true;
        }
        if (named == null || !named.serves(layout, present)) {
            mayHaveJob = true;
            Started light = bridge;
            if (goal.urgent() && (light == null || !light.serves(layout, present))) {
                bridge = watch(jobs.submitLight(goal.pipeline().apply(layout)), layout, present);
                if (light != null) {
                    Jobs.cancel(light.job());
                }
            }
            if (!awaitWhileCurrent(jobs::canStart, present)) {
                return false;
            }
            named = null;
            jobs.end(name);
            if (!members.equals(present) || !jobs.isMaster()) {
                return false;
            }
            named = watch(jobs.submit(name, goal.pipeline().apply(layout)), layout, present);
        }
        if (bridge != null) {
            Job job = named.job();
            if (!awaitWhileCurrent(
                            () -> job.getStatus() == JobStatus.RUNNING
                                    || job.getStatus().isTerminal(),
                            present)
                    || job.getStatus().isTerminal()) {
                return false;
            }
            endBridge();
        }
        return true;
    }

    private boolean awaitWhileCurrent(BooleanSupplier condition, Set<UUID> present) {
        return Waiting.until(() -> !members.equals(present) || condition.getAsBoolean(), STEP)
                && members.equals(present);
    }

    private Started watch(Job job, Object layout, Set<UUID> present) {
        var outcome = job.getFuture().handle((done, failure) -> Optional.ofNullable(failure));
        var unused = outcome.thenRun(wake);
        return new Started(job, layout, present, outcome);
    }

    private void endJobs() {
        endBridge();
        named = null;
        jobs.end(name);
        mayHaveJob = false;
    }

    private void endBridge() {
        Started light = bridge;
        bridge = null;
        if (light != null) {
            Jobs.cancel(light.job());
        }
    }

    private void failed(Throwable failure) {
        long now = System.nanoTime();
        boolean fenced = ShardLog.isFenced(failure);
        backoff.failed(now, fenced);
        Throwable root = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .takeWhile(cause -> !(cause instanceof ExecutionException))
                .reduce(failure, (outer, inner) -> inner);
        String text = fenced
                ? "Another job has taken over its shards; the cluster may be split"
                : Objects.requireNonNullElseGet(root.getMessage(), root::toString);
        text = text.substring(0, Math.min(text.length(), MAX_PROBLEM));
        if (!text.equals(problem) && !Thread.currentThread().isInterrupted()) {
            LOG.warn("Retrying '{}': {}", name, text);
            LOG.debug("The failure of '{}'", name, failure);
        }
        problem = text;
    }
}
