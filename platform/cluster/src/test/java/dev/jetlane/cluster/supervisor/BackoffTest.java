package dev.jetlane.cluster.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final long SECOND = 1_000_000_000L;

    private final Backoff backoff = new Backoff();

    @Test
    void aLoneFailureIsRetriedAtOnce() {
        backoff.failed(0, false);
        assertThat(backoff.isWaiting(0)).isFalse();

        backoff.failed(60 * SECOND, false);
        assertThat(backoff.isWaiting(60 * SECOND)).isFalse();
    }

    @Test
    void repeatedFailuresWaitUpToFiveSeconds() {
        IntStream.range(0, 100).forEach(any -> backoff.failed(0, false));

        assertThat(backoff.isWaiting(4 * SECOND)).isTrue();
        assertThat(backoff.isWaiting(5 * SECOND)).isFalse();
    }

    @Test
    void aFencedJobWaitsUntilSomethingChanges() {
        backoff.failed(0, true);
        assertThat(backoff.isWaiting(4 * SECOND)).isTrue();

        backoff.reset();
        assertThat(backoff.isWaiting(0)).isFalse();
    }
}
