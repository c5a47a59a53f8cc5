package dev.jetlane.views.fold;

/**
 * The application's code failed where it may have left a state half changed. The caller must {@link Table#rewind} and
 * feed the records since the last staging again, carefully, which finds the event to blame.
 */
public final class Rewind extends RuntimeException {
    private static final long serialVersionUID = 1;

    Rewind(Throwable cause) {
        super(Failures.asUnreadable("The fold", cause).getMessage(), null, false, false);
    }
}
