package dev.jetlane.cluster.supervisor;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.member.MemberServices;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.routes.Routes;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.internals.JobThreads;
import dev.jetlane.pipelines.PipelineJob;
import dev.jetlane.pipelines.PipelineWaits;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the supervisor should see to for Jet pipelines, and how they are doing. */
final class PipelineGoals {
    private static final Duration LOOK = Duration.ofMillis(250);
    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final int INTERRUPTS = 5;

    private final HazelcastInstance member;
    private final Control control;
    private final DeployedCode deployed;
    private final Map<PipelineUnit, PipelineRunner> runners = new ConcurrentHashMap<>();
    private volatile long lostAt;

    PipelineGoals(HazelcastInstance member, Control control, DeployedCode deployed) {
        this.member = member;
        this.control = control;
        this.deployed = deployed;
        member.getPartitionService().addPartitionLostListener(lost -> {
            // Snapshots and pipelines' maps have one backup.
            if (lost.getLostBackupCount() >= 1) {
                lostAt = System.currentTimeMillis();
            }
        });
    }

    /** By job name. Does not block. */
    Map<String, Goal> of(ControlState state) {
        List<PipelineUnit> units = Unit.all(state, PipelineUnit.class);
        runners.keySet().retainAll(units);
        var goals = new HashMap<String, Goal>();
        for (PipelineUnit unit : units) {
            PipelineRunner runner = runners.computeIfAbsent(
                    unit, any -> new PipelineRunner(unit, job(unit), new JetJobs(member), deployed));
            goals.put(unit.jobName(), new Goal.Repeat(unit, LOOK, () -> runner.tend(surroundings(unit))));
        }
        return goals;
    }

    /** Adds each pipeline's problem under its job's name, and under that of each service version that it answers. */
    Map<String, JobReport.PipelinePhase> report(Map<String, String> problems) {
        var phases = new HashMap<String, JobReport.PipelinePhase>();
        runners.forEach((unit, runner) -> {
            phases.put(unit.jobName(), runner.phase());
            runner.problem()
                    .or(new PipelineWaits(member, unit.pipelineId())::reason)
                    .ifPresent(problem -> {
                        problems.putIfAbsent(unit.jobName(), problem);
                        unit.routed().forEach(id -> problems.put(id.jobName(), problem));
                    });
        });
        return phases;
    }

    /** Ends an undeployed pipeline's job, and interrupts the stages that keep it from ending. */
    void stop(PipelineUnit unit) {
        job(unit).find().filter(job -> !job.getStatus().isTerminal()).ifPresent(job -> {
            JetJobs.cancel(job);
            long id = job.getId();
            for (int attempt = 0;
                    attempt < INTERRUPTS && !Waiting.until(() -> job.getStatus().isTerminal(), GRACE);
                    attempt++) {
                new Members(member)
                        .callEach(
                                "Interrupting " + unit,
                                GRACE,
                                HazelcastInstance.class,
                                each -> JobThreads.interrupt(each, id));
            }
        });
    }

    /** Removes what an undeployed pipeline left, once its job has ended. */
    void drop(ControlState state, PipelineUnit unit) {
        unit.answers()
                .forEach(id -> ServiceMaps.drop(
                        member, id, Routes.table(state).weights(id.service()).isEmpty()));
        job(unit).drop(ownMaps(state, unit), Unit.versionsOf(state, unit.name()).isEmpty());
    }

    private PipelineRunner.Surroundings surroundings(PipelineUnit unit) {
        ControlState state = control.state();
        ViewCatalog views = MemberServices.get(member, ViewCatalog.class);
        return new PipelineRunner.Surroundings(
                lostAt,
                () -> unit.reads().stream()
                        .flatMap(view -> ActiveVersion.unit(state, view).stream())
                        .allMatch(views::isRestored),
                ownMaps(state, unit));
    }

    private static List<String> ownMaps(ControlState state, PipelineUnit unit) {
        List<PipelineUnit> all = Unit.all(state, PipelineUnit.class);
        return unit.filledMaps().stream()
                .filter(map -> all.stream()
                        .noneMatch(other ->
                                !other.equals(unit) && other.shape().maps().contains(map)))
                .toList();
    }

    private PipelineJob job(PipelineUnit unit) {
        return new PipelineJob(member, unit.pipelineId());
    }
}
