package dev.jetlane.cli.simulate;

import java.time.Duration;

/** Says how many events are due at a steady rate. After a stall it makes up for one second at most. */
final class EventRate {
    private final double perSecond;
    private double owed;

    EventRate(double perSecond) {
        this.perSecond = perSecond;
    }

    /** The events that are due, given the time since the previous call. */
    long due(Duration elapsed) {
        owed += Math.min(1, elapsed.toNanos() / 1e9) * perSecond;
        long due = (long) owed;
        owed -= (double) due;
        return due;
    }
}
