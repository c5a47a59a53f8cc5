package dev.jetlane.messaging.ledger;

import dev.jetlane.messaging.client.Mode;

/** A subscription's settings, and how many records and bytes it may hold in memory. */
public record DeliveryRules(
        Mode mode, long leaseMillis, int maxAttempts, long backoffMillis, int maxRecords, long maxBytes) {
    private static final long LONGEST_DOUBLED_BACKOFF_MILLIS = 60_000;

    /** The pause before the attempt that follows this many failures. */
    long backoffAfter(int failures) {
        long doubled = backoffMillis << Math.min(failures - 1, 16);
        return Math.max(backoffMillis, Math.min(doubled, LONGEST_DOUBLED_BACKOFF_MILLIS));
    }
}
