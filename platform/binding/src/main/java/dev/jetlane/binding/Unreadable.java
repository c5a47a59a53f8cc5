package dev.jetlane.binding;

/** Input that cannot be read as what was asked for. The message names the cause, and is fit to show to whoever sent it. */
public final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unreadable(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
