package dev.jetlane.messaging.client;

import org.jspecify.annotations.Nullable;

/** A call about a topic or a subscription failed. The message is fit to show to whoever made the call. */
public final class MessagingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Only {@link #UNAVAILABLE} is worth trying again unchanged. */
    public enum Reason {
        INVALID,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT,
        TOO_LARGE,
        UNAVAILABLE
    }

    private final Reason reason;

    public MessagingException(Reason reason, String message) {
        this(reason, message, null);
    }

    public MessagingException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
