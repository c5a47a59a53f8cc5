package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.time.Instant;

/** Prints a rollout as it goes, until it has ended. */
final class RolloutPrinter {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration BETWEEN_NOTES = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private RolloutPrinter() {}

    /** Returns if the candidate was promoted, and fails with the reason otherwise. */
    static void follow(GatewayClient client, RolloutProgress started) {
        RolloutProgress now = started;
        int printed = now.printLog(0);
        boolean differencesPrinted = false;
        String note = "";
        long notedAt = System.nanoTime() - BETWEEN_NOTES.minusSeconds(1).toNanos();
        while (now.isActive()) {
            now = next(client, started);
            if (!differencesPrinted
                    && (!now.isActive() || now.json().path("percent").asInt() > 0)) {
                now.printDifferences();
                differencesPrinted = true;
            }
            printed = now.printLog(printed);
            if (now.isActive()
                    && !now.summary().equals(note)
                    && System.nanoTime() - notedAt > BETWEEN_NOTES.toNanos()) {
                note = now.summary();
                notedAt = System.nanoTime();
                Terminal.line(RolloutProgress.timeOfDay(Instant.now()) + "    " + note);
            }
        }
        if (!now.text("state").equals("promoted")) {
            throw new Failure(now.text("message"));
        }
    }

    /** Rides out a restart of the gateway. */
    private static RolloutProgress next(GatewayClient client, RolloutProgress started) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Waiting.pause(POLL);
            try {
                var now = new RolloutProgress(client.get(RolloutProgress.path(started.text("service"))));
                if (!now.text("startedAt").equals(started.text("startedAt"))) {
                    throw new Failure("This rollout has ended and another has begun; see 'jetlane routes history'");
                }
                return now;
            } catch (GatewayError error) {
                if (!error.isTemporary() || System.nanoTime() - deadline > 0) {
                    throw new Failure(
                            error.getMessage() + ". The rollout goes on; see 'jetlane rollout status'", error);
                }
            }
        }
    }
}
