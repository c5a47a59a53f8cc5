package dev.jetlane.messaging.subscription;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a webhook posts. It holds no signing secret: those are derived from the installation's, by number.
 *
 * @param concurrency how many requests may be open at once
 * @param secretNumber counts the rotations
 * @param overlapEnds until when the secret before this one signs too
 */
public record HttpTarget(
        String url,
        Duration timeout,
        int concurrency,
        int secretNumber,
        @Nullable Instant overlapEnds) implements Serializable {

    public HttpTarget rotated(Instant newOverlapEnds) {
        return new HttpTarget(url, timeout, concurrency, secretNumber + 1, newOverlapEnds);
    }

    /** Leaves out the URL, whose path or query is often a credential. */
    @Override
    public String toString() {
        return "HttpTarget[timeout %s, concurrency %d]".formatted(timeout, concurrency);
    }
}
