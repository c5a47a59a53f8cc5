package dev.jetlane.binding;

/** Input that cannot be read as what was asked for. The message names the cause, and is fit to show to whoever sent it. */
public final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unreadable(String reason) {
        super(reason, null, false, false);
    }

    static Unreadable missing(String field) {
        return new Unreadable("Field '%s' is missing".formatted(field));
    }

    static Unreadable repeated(String field) {
        return new Unreadable("The field '%s' is there twice".formatted(shown(field)));
    }

    /** A user's text, cut to fit in a reason. */
    public static String shown(String text) {
        return text.length() <= 60 ? text : text.substring(0, 60) + "…";
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
