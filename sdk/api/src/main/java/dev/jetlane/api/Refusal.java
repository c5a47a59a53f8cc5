package dev.jetlane.api;

/** Thrown by a handler to answer with a 4xx problem. The caller sees the message; a rollout does not count it as an error. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public Refusal(int status, String detail) {
        super(detail, null, false, false);
        if (status < 400 || status > 499) {
            throw new IllegalArgumentException("Status %d is no refusal; use 400 to 499".formatted(status));
        }
        this.status = status;
    }

    public static Refusal badRequest(String detail) {
        return new Refusal(400, detail);
    }

    public static Refusal notFound(String detail) {
        return new Refusal(404, detail);
    }

    public static Refusal conflict(String detail) {
        return new Refusal(409, detail);
    }

    public int status() {
        return status;
    }
}
