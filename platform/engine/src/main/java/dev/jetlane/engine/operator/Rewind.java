package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.Failures;

/**
 * The application's code failed where it may have left a state half changed. The caller must go back to the last staging
 * and apply the records since then again, carefully, which finds the one to blame.
 */
public final class Rewind extends RuntimeException {
    private static final long serialVersionUID = 1;

    Rewind(Throwable cause) {
        super(Failures.asUnreadable("The fold", cause).getMessage(), null, false, false);
    }
}
