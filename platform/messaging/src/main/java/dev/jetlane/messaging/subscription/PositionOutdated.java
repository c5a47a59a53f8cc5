package dev.jetlane.messaging.subscription;

/** The topic or the dead letters are no longer as the owner read them. The next owner works out where to go on. */
final class PositionOutdated extends RuntimeException {
    private static final long serialVersionUID = 1;

    PositionOutdated(String message) {
        super(message);
    }
}
