package dev.jetlane.dispatcher.client;

import java.time.Duration;

/** When a sender should probe its job, and what the job's silence means. Times are from {@link System#nanoTime}. */
final class ProbeSchedule {
    private static final long IDLE_PROBE = Duration.ofSeconds(2).toNanos();
    private static final long SILENT_PROBE = Duration.ofMillis(250).toNanos();
    private static final long LATE = Duration.ofSeconds(2).toNanos();

    private final long timeout;
    private boolean everHeard;
    private long heard;
    private long probed;
    private boolean asking;
    private long askingSince;

    ProbeSchedule(long timeout) {
        this.timeout = timeout;
    }

    void heard(long now) {
        everHeard = true;
        asking = false;
        heard = now;
    }

    void probed(long now) {
        if (!asking) {
            asking = true;
            askingSince = now;
        }
        probed = now;
    }

    /** Stops counting silence, for a sender that is no longer probed. */
    void rest() {
        asking = false;
    }

    boolean everHeard() {
        return everHeard;
    }

    /** Whether a probe is due although no call is waiting for one. */
    boolean isDue(long now) {
        if (isSilent(now)) {
            return now - probed > SILENT_PROBE;
        }
        return asking || !everHeard || now - heard > IDLE_PROBE;
    }

    /** The job has been away for longer than a failover takes. */
    boolean isLate(long now) {
        return asking && now - askingSince > LATE;
    }

    /** The job has been away for longer than a call may wait. */
    boolean isSilent(long now) {
        return asking && now - askingSince > timeout;
    }
}
