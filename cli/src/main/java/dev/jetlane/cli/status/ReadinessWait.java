package dev.jetlane.cli.status;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Waits until an installation can serve. */
public final class ReadinessWait {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(10);

    private ReadinessWait() {}

    /**
     * Returns the first status that is ready and balanced, so that a member may be stopped next.
     *
     * @param client is asked each time, since a server that starts later also makes its token later
     * @param report is told what is missing, when the wait grows long
     * @throws Failure naming what was still missing at the end
     */
    public static JsonNode await(Supplier<GatewayClient> client, Duration limit, Consumer<String> report) {
        long began = System.nanoTime();
        Duration nextReport = REPORT_EVERY;
        while (true) {
            GatewayClient gateway = client.get();
            String missing;
            try {
                JsonNode status = gateway.get("/api/status");
                boolean ready = status.path("ready").asBoolean(false);
                if (ready && status.path("balanced").asBoolean(true)) {
                    return status;
                }
                missing = ready ? "rows to finish moving between members" : waitingFor(status);
            } catch (GatewayError error) {
                if (!error.isTemporary()) {
                    throw error;
                }
                missing = "the gateway at " + gateway.url();
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - began);
            if (waited.compareTo(limit) >= 0) {
                throw new Failure("Not ready; still waiting for " + missing);
            }
            if (waited.compareTo(nextReport) >= 0) {
                report.accept(missing);
                nextReport = waited.plus(REPORT_EVERY);
            }
            Waiting.pause(POLL);
        }
    }

    static String waitingFor(JsonNode status) {
        return status.path("waitingFor").valueStream().map(JsonNode::asString).collect(Collectors.joining("; "));
    }
}
