package dev.jetlane.telemetry.rows;

import dev.jetlane.api.View;

/** The views of the machine shop, each keyed by serial number. */
public final class MachineViews {
    public static final View<Profile> PROFILES = View.named("machine_profiles", Profile.class);
    public static final View<Summary> SUMMARIES = View.named("machine_status_summary", Summary.class);

    private MachineViews() {}
}
