package dev.jetlane.binding;

/** Input that cannot be read as what was asked for. The message names the cause, and is fit to show to whoever sent it. */
public final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unreadable(String reason) {
        super(reason, null, false, false);
    }

    /** A user's text, cut to fit in a reason. */
    static String shown(String text) {
        return text.length() <= 60 ? text : text.substring(0, 60) + "…";
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
