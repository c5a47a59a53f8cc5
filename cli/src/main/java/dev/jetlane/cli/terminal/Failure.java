package dev.jetlane.cli.terminal;

import org.jspecify.annotations.Nullable;

/** Ends a command with exit code 1. The message is all that the user sees, so it names the cause and the remedy. */
public class Failure extends RuntimeException {
    public Failure(String message) {
        super(message);
    }

    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
