package dev.jetlane.views.job;

import dev.jetlane.views.exchange.Signal;

/** Knows whether a {@link Signal.Pause} holds. Thread-safe. */
final class PauseClock {
    private long id;
    private long until = System.nanoTime();

    /** Only the caller that asked for a pause can end it early. */
    synchronized void follow(Signal signal) {
        if (signal instanceof Signal.Pause asked && (!asked.time().isZero() || asked.id() == id)) {
            id = asked.id();
            until = System.nanoTime() + asked.time().toNanos();
        }
    }

    synchronized boolean isPaused() {
        return System.nanoTime() - until < 0;
    }
}
