package dev.jetlane.engine.event;

import dev.jetlane.binding.Unreadable;

/** Sorts what an application's code throws. */
public final class Failures {
    private Failures() {}

    /** Blames the event, unless the JVM itself is in trouble: then the failure is thrown on, to fail the job. */
    public static Unreadable asUnreadable(String activity, Throwable failure) {
        if (failure instanceof VirtualMachineError fatal && !(failure instanceof StackOverflowError)) {
            throw fatal;
        }
        return failure instanceof Unreadable reason ? reason : new Unreadable(activity + " threw " + failure);
    }
}
