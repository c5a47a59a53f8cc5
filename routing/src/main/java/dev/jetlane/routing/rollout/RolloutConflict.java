package dev.jetlane.routing.rollout;

/** A rollout, or the lack of one, stands in the way of what was asked. */
public final class RolloutConflict extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RolloutConflict(String message) {
        super(message);
    }
}
