package dev.jetlane.routing;

/** A route that is refused. The message names the cause, and is fit to show to whoever asked for it. */
public final class InvalidRoute extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public InvalidRoute(String message) {
        super(message);
    }
}
