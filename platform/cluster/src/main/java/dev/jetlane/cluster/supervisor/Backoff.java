package dev.jetlane.cluster.supervisor;

import java.time.Duration;

/** When to try again. The first failure after a healthy stretch is retried at once; further ones wait ever longer. */
final class Backoff {
    private static final Duration HEALTHY = Duration.ofSeconds(20);
    private static final Duration FIRST = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofSeconds(5);

    private final Duration longest;
    private int failures;
    private long failedAt;
    private long retryAt;

    Backoff() {
        this(LONGEST);
    }

    Backoff(Duration longest) {
        this.longest = longest;
    }

    /** A fenced job waits longest, since the other half of a split cluster is doing its work. Times are nanoseconds. */
    void failed(long now, boolean fenced) {
        failures = isTroubled(now) ? failures + 1 : 1;
        long wait = failures == 1 ? 0 : Math.min(FIRST.toNanos() << Math.min(failures - 2, 10), longest.toNanos());
        failedAt = now;
        retryAt = now + (fenced ? LONGEST.toNanos() : wait);
    }

    void reset() {
        failures = 0;
    }

    boolean isWaiting(long now) {
        return failures > 0 && now - retryAt < 0;
    }

    /** Whether there was a failure lately. */
    boolean isTroubled(long now) {
        return failures > 0
                && now - failedAt < HEALTHY.plus(longest).minus(LONGEST).toNanos();
    }

    boolean isRepeating(long now) {
        return failures > 1 && isTroubled(now);
    }
}
