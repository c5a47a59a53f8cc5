package dev.jetlane.cluster.supervisor;

import com.hazelcast.cluster.Member;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import com.hazelcast.partition.MigrationListener;
import com.hazelcast.partition.MigrationState;
import com.hazelcast.partition.ReplicaMigrationEvent;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs on every member, and acts while its member is the oldest. It is woken by changes, and looks round twice a second. */
public final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration TICK = Duration.ofMillis(500);

    private final HazelcastInstance member;
    private final Control control;
    private final Goals goals;
    private final JetJobs jobs;
    private final Map<String, GoalRunner> runners = new ConcurrentHashMap<>();
    private final ExecutorService workers = Executors.newCachedThreadPool(Daemons.named("jetlane-runner"));
    private final Semaphore wakeUps = new Semaphore(0);
    private final Control.Listening listening;
    private JobMembers lastMembers = JobMembers.NONE;

    private Supervisor(HazelcastInstance member, Control control, Goals goals) {
        this.member = member;
        this.control = control;
        this.goals = goals;
        this.jobs = new JetJobs(member);
        this.listening = control.onChange(state -> wakeUps.release());
    }

    public static Supervisor start(HazelcastInstance member, Control control, Goals goals) {
        var supervisor = new Supervisor(member, control, goals);
        member.getCluster().addMembershipListener(new MembershipListener() {
            @Override
            public void memberAdded(MembershipEvent event) {
                supervisor.wakeUps.release();
            }

            @Override
            public void memberRemoved(MembershipEvent event) {
                supervisor.wakeUps.release();
            }
        });
        member.getPartitionService().addMigrationListener(new MigrationListener() {
            @Override
            public void migrationStarted(MigrationState state) {}

            @Override
            public void migrationFinished(MigrationState state) {}

            @Override
            public void replicaMigrationCompleted(ReplicaMigrationEvent event) {
                supervisor.wakeUps.release();
            }

            @Override
            public void replicaMigrationFailed(ReplicaMigrationEvent event) {}
        });
        supervisor.workers.execute(supervisor::supervise);
        return supervisor;
    }

    /** Whether the rows and their backups are all in place. */
    public boolean isBalanced() {
        return member.getPartitionService().isClusterSafe();
    }

    /** Jet's live jobs, whoever submitted them, and why any of ours is in trouble. */
    public JobReport report() {
        var problems = new TreeMap<String, String>();
        runners.forEach((name, runner) -> runner.problem().ifPresent(problem -> problems.put(name, problem)));
        return new JobReport(jobs.live(), problems, goals.pipelines().report(problems));
    }

    /** Why a job may not be answering: how far it has come, and its last failure however long ago that was. */
    public String explain(String job) {
        GoalRunner runner = runners.get(job);
        return runner == null ? "the master has not taken it up" : runner.explain();
    }

    @Override
    public void close() {
        listening.close();
        runners.values().forEach(GoalRunner::ignoreFailures);
        workers.shutdownNow();
    }

    private void supervise() {
        while (!workers.isShutdown()) {
            try {
                wakeUps.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
                wakeUps.drainPermits();
                reconcile();
            } catch (InterruptedException | RejectedExecutionException | HazelcastInstanceNotActiveException stopping) {
                return;
            } catch (RuntimeException e) {
                LOG.error("The supervisor failed, and will try again", e);
            }
        }
    }

    private void reconcile() {
        Set<Member> view = member.getCluster().getMembers();
        JobMembers members = lastMembers.next(view, member.getPartitionService().getPartitions());
        boolean regrouped = !members.equals(lastMembers);
        lastMembers = members;
        if (!Members.isMaster(view)) {
            runners.values().forEach(GoalRunner::resign);
            runners.clear();
            return;
        }
        Map<String, Goal> wanted = goals.of(control.state());
        wanted.put("jobs of an earlier master", new Goal.Repeat("", Duration.ofMinutes(10), this::adoptJobs));
        wanted.forEach((name, goal) -> runner(name).pursue(goal, members, regrouped));
        runners.entrySet()
                .removeIf(entry ->
                        !wanted.containsKey(entry.getKey()) && entry.getValue().retire(members));
    }

    /** A job that is no longer wanted gets a runner, which ends it. */
    private void adoptJobs() {
        jobs.supervised().forEach(name -> runner(name).mayHaveJob());
    }

    private GoalRunner runner(String name) {
        return runners.computeIfAbsent(name, any -> new GoalRunner(name, jobs, workers, wakeUps::release));
    }
}
