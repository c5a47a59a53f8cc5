package dev.jetlane.telemetry;

import static dev.jetlane.telemetry.rows.MachineViews.PROFILES;
import static dev.jetlane.telemetry.rows.MachineViews.SUMMARIES;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.telemetry.rows.Profile;

/** Keeps a profile and a status summary of every machine. */
public final class TelemetryPipeline implements Application {
    @Override
    public void declare(Deployment deployment) {
        Topic profiles = Topic.named(deployment.setting("profiles-topic", "machine_profiles"))
                .compacted();
        deployment
                .view(PROFILES)
                .from(deployment.topic(profiles), Profile.class)
                .keyedBy(Profile::serialNum)
                .deleteOnNull()
                .latest();

        Topic events = Topic.named(deployment.setting("events-topic", "machine_events"));
        deployment
                .view(SUMMARIES)
                .from(deployment.topic(events), Reading.class)
                .keyedBy(Reading::serialNum)
                .timedBy(Reading::eventTime)
                .fold(RecentReadings::new, RecentReadings::add, RecentReadings::summary);
    }
}
