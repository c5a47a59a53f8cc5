package dev.jetlane.cli.server;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.DataFolder;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.client.Installed;
import dev.jetlane.cli.simulate.SimulatedTraffic;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What {@code up} prints once it is ready: only suggestions that work with what is deployed now. */
record Welcome(GatewayClient gateway, String broker, DataFolder data, boolean traffic) {
    static final String READY = "Jetlane is ready";

    private static final String MACHINE = "/machinestatus/" + SimulatedTraffic.SAMPLE_MACHINE;
    private static final Duration FIRST_ROW = Duration.ofSeconds(15);

    void print() {
        JsonNode status = gateway.get("/api/status");
        var lines = new ArrayList<>(List.of(READY + " at " + gateway.url(), ""));
        if (status.path("services").has("machinestatus") && machineAnswers()) {
            lines.add("  curl " + gateway.url() + MACHINE);
        }
        if (status.path("views").has("machine_status_summary")) {
            lines.add(client("sql \"SELECT * FROM machine_status_summary LIMIT 5\""));
        }
        if (status.path("views").has("beer_stock_levels") && !traffic) {
            lines.add(client("publish beer-stocks-topic "
                    + Installed.quoted(
                            Installed.file("samples/beer-stocks.jsonl").toString()) + " --key beerName"));
        }
        lines.add(client("status"));
        lines.add("  " + Installed.commandLine("new", List.of("my-app")));
        lines.addAll(List.of(
                "",
                "  Console  " + gateway.url() + console(),
                "  Broker   " + broker,
                "  Data     " + data.path(),
                "",
                "Press Ctrl-C to stop."));
        Terminal.lines(lines);
    }

    /** A link that signs in is a convenience, and no reason to stop what is running. */
    private String console() {
        try {
            return gateway.post("/api/console/codes", null).path("path").asString() + "  (signs in once)";
        } catch (GatewayError noCode) {
            return "/console/";
        }
    }

    private String client(String command) {
        return "  "
                + Installed.commandLine(
                        command,
                        gateway.url().equals(ClientOptions.DEFAULT_URL) ? List.of() : List.of("--url", gateway.url()));
    }

    /** Simulated events take a moment to reach their view. */
    private boolean machineAnswers() {
        long deadline = System.nanoTime() + (traffic ? FIRST_ROW.toNanos() : 0);
        while (true) {
            try {
                return gateway.get(MACHINE).isObject();
            } catch (GatewayError notYet) {
                if (System.nanoTime() > deadline) {
                    return false;
                }
                Waiting.pause(Waiting.STEP);
            }
        }
    }
}
