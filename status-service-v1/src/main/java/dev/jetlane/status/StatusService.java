package dev.jetlane.status;

import static dev.jetlane.telemetry.rows.MachineViews.SUMMARIES;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;

/** Answers with a machine's summary. */
public final class StatusService implements Application {
    @Override
    public void declare(Deployment deployment) {
        deployment
                .service("machinestatus", "v1")
                .joining(SUMMARIES)
                .answer((request, summary) -> Status.of(summary, request.time()));
    }
}
