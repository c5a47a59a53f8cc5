package dev.jetlane.status;

import static dev.jetlane.telemetry.rows.MachineViews.PROFILES;
import static dev.jetlane.telemetry.rows.MachineViews.SUMMARIES;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;

/** Answers with a machine's summary, judged against its profile. */
public final class StatusService implements Application {
    @Override
    public void declare(Deployment deployment) {
        deployment
                .service("machinestatus", "v2")
                .joining(SUMMARIES, PROFILES)
                .answer((request, summary, profile) -> Status.of(summary, profile, request.time()));
    }
}
