package dev.jetlane.refusal;

import com.google.errorprone.annotations.FormatMethod;
import org.jspecify.annotations.Nullable;

/** A call that was not carried out, with a message for the user that names the cause. */
public final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What the caller can do about it: mend the input, or for the last two, try again. */
    public enum Reason {
        INVALID,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT,
        TOO_LARGE,
        UNAVAILABLE,
        TIMED_OUT
    }

    private final Reason reason;

    public Refused(Reason reason, String message) {
        this(reason, message, null);
    }

    public Refused(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    @FormatMethod
    public static Refused invalid(String format, @Nullable Object... arguments) {
        return new Refused(Reason.INVALID, format.formatted(arguments));
    }

    @FormatMethod
    public static Refused forbidden(String format, @Nullable Object... arguments) {
        return new Refused(Reason.FORBIDDEN, format.formatted(arguments));
    }

    @FormatMethod
    public static Refused notFound(String format, @Nullable Object... arguments) {
        return new Refused(Reason.NOT_FOUND, format.formatted(arguments));
    }

    @FormatMethod
    public static Refused conflict(String format, @Nullable Object... arguments) {
        return new Refused(Reason.CONFLICT, format.formatted(arguments));
    }

    @FormatMethod
    public static Refused tooLarge(String format, @Nullable Object... arguments) {
        return new Refused(Reason.TOO_LARGE, format.formatted(arguments));
    }

    @FormatMethod
    public static Refused unavailable(String format, @Nullable Object... arguments) {
        return new Refused(Reason.UNAVAILABLE, format.formatted(arguments));
    }

    @FormatMethod
    public static Refused timedOut(String format, @Nullable Object... arguments) {
        return new Refused(Reason.TIMED_OUT, format.formatted(arguments));
    }

    public Reason reason() {
        return reason;
    }
}
