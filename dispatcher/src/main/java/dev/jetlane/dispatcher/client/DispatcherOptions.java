package dev.jetlane.dispatcher.client;

import java.time.Duration;

/**
 * How a {@link Dispatcher} behaves.
 *
 * @param timeout how long a call may take, resending included
 * @param gateway whether it fronts a Jetlane cluster for callers that may name anything. It then waits for the cluster's
 *     directory, and refuses a service that does not exist instead of creating maps for it.
 */
public record DispatcherOptions(Duration timeout, boolean gateway) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    public DispatcherOptions {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("The request timeout is %s; use more than zero".formatted(timeout));
        }
    }

    public static DispatcherOptions forGateway() {
        return new DispatcherOptions(DEFAULT_TIMEOUT, true);
    }

    /** For an application that calls its own pipelines, on any Hazelcast cluster. */
    public static DispatcherOptions forLibrary() {
        return new DispatcherOptions(DEFAULT_TIMEOUT, false);
    }

    public DispatcherOptions withTimeout(Duration newTimeout) {
        return new DispatcherOptions(newTimeout, gateway);
    }
}
