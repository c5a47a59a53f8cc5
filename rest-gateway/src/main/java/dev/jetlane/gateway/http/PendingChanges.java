package dev.jetlane.gateway.http;

import dev.jetlane.cluster.routes.RouteOutcome;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;

/** Tells a caller that its change is stored, and has not taken effect yet. */
public final class PendingChanges {
    private static final String HEADER = "Jetlane-Pending";

    private PendingChanges() {}

    /** A reply with the usual status, or else with 202 and a header that says what is pending. */
    public static ResponseEntity.BodyBuilder reply(RouteOutcome<?> outcome, HttpStatus usual) {
        String pending = outcome.pending();
        return pending == null
                ? ResponseEntity.status(usual)
                : ResponseEntity.accepted().header(HEADER, pending);
    }
}
