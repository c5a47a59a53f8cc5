package dev.jetlane.api;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link Decoder} throws while something that it needs is down. The record is no dead letter: its reader waits, shows
 * the message in the status, and decodes the record again until that succeeds.
 */
public final class TryAgainLater extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TryAgainLater(String why) {
        this(why, null);
    }

    public TryAgainLater(String why, @Nullable Throwable cause) {
        super(why, cause, false, false);
    }
}
