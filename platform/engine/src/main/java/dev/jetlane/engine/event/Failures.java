package dev.jetlane.engine.event;

import dev.jetlane.api.TryAgainLater;
import dev.jetlane.binding.Unreadable;

/** Sorts what an application's code throws. */
public final class Failures {
    private Failures() {}

    /** Blames the event, unless the JVM is in trouble or something that the code needs is down: then the failure is thrown on, to fail the job. */
    public static Unreadable asUnreadable(String activity, Throwable failure) {
        if (failure instanceof VirtualMachineError fatal && !(failure instanceof StackOverflowError)) {
            throw fatal;
        }
        if (failure instanceof TryAgainLater later) {
            throw later;
        }
        return failure instanceof Unreadable reason ? reason : new Unreadable(activity + " threw " + failure);
    }
}
