package dev.jetlane.cluster.deploy;

import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.status.Status;
import dev.jetlane.cluster.status.StatusMonitor;
import dev.jetlane.cluster.supervisor.JobReport;
import dev.jetlane.cluster.supervisor.Supervisor;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.cluster.units.ServiceUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.client.Dispatcher;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Finds out whether a unit that was just deployed answers, and if not, why. Each call may block. */
record UnitProbe(Members members, ViewCatalog views, Dispatcher dispatcher, StatusMonitor monitor) {
    private static final Duration EXPLANATION = Duration.ofSeconds(5);
    private static final int CAUSES_NAMED = 5;

    boolean answers(Unit unit) {
        if (unit instanceof PipelineUnit) {
            // One that fails on its first event is deployed, like one that fails on a later one.
            return !monitor.jobs().stateOf(unit.jobName()).equals(JobReport.PipelinePhase.STARTING.label());
        }
        return unit instanceof ServiceUnit service
                ? dispatcher.awaitAnswering(service.versionId(), Duration.ofSeconds(1))
                : views.isRestored((FoldUnit) unit);
    }

    /** A sentence for each of the first few. */
    String causes(List<Unit> silent) {
        Status status = monitor.status();
        return silent.stream()
                .limit(CAUSES_NAMED)
                .map(unit -> "The %s: %s"
                        .formatted(unit, status.problemOf(unit).orElseGet(() -> askSupervisor(unit.jobName()))))
                .collect(Collectors.joining(". "));
    }

    private String askSupervisor(String job) {
        try {
            return members.callMaster(
                    "Asking the master", EXPLANATION, Supervisor.class, supervisor -> supervisor.explain(job));
        } catch (RuntimeException e) {
            return "the master cannot say why: " + e.getMessage();
        }
    }
}
