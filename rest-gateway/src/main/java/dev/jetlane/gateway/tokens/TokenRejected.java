package dev.jetlane.gateway.tokens;

/** Why a token gives no grant: 401, or 503 where that cannot be told at present. Anyone can cause one, so it has no stack trace. */
@SuppressWarnings("StaticAssignmentOfThrowable") // With no stack trace and no suppressed ones, they hold no state.
public final class TokenRejected extends RuntimeException {
    private static final long serialVersionUID = 1;

    public static final TokenRejected UNKNOWN = invalid("Send a valid token as 'Authorization: Bearer TOKEN'");
    public static final TokenRejected ENDED = invalid("The token has expired or has been revoked");

    private final int status;

    private TokenRejected(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static TokenRejected invalid(String detail) {
        return new TokenRejected(401, detail);
    }

    static TokenRejected unavailable(String detail) {
        return new TokenRejected(503, detail);
    }

    /** The rejection that a check's future failed with, however that is wrapped. */
    public static TokenRejected causing(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TokenRejected rejected) {
                return rejected;
            }
        }
        return unavailable("The token cannot be checked at present; try again");
    }

    public int status() {
        return status;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }
}
