package dev.jetlane.state;

/** The broker did not answer in time. Trying again later may succeed. */
public final class BrokerUnavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BrokerUnavailable(String message, Throwable cause) {
        super(message, cause);
    }
}
