package dev.jetlane.cli.client;

import dev.jetlane.cli.terminal.Failure;
import org.jspecify.annotations.Nullable;

/** The gateway refused a call, or could not be reached. */
public final class GatewayError extends Failure {
    private final int status;

    GatewayError(int status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /** The HTTP status, or 0 where no reply came. */
    public int status() {
        return status;
    }

    /** Whether the same call may succeed a moment later. */
    public boolean isTemporary() {
        return status == 0 || status == 502 || status == 503 || status == 504;
    }
}
