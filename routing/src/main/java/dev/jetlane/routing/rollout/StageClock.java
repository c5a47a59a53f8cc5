package dev.jetlane.routing.rollout;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The time of one stage at one gateway, in epoch milliseconds. The wall clock says how far the stage had come when the
 * gateway joined it; from then on only the monotonic clock counts.
 */
public final class StageClock {
    private final LongSupplier nanoTime;
    private final long joinedAt;
    private final long joinedAtNanos;

    public StageClock(long stageStartedAt, long wallMillis, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.joinedAt = Math.max(stageStartedAt, wallMillis);
        this.joinedAtNanos = nanoTime.getAsLong();
    }

    public long now() {
        return joinedAt + TimeUnit.NANOSECONDS.toMillis(nanoTime.getAsLong() - joinedAtNanos);
    }
}
