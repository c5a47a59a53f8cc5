package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The gateway's report on a rollout, and how it is printed. */
record RolloutProgress(JsonNode json) {
    static String path(String service) {
        return "/api/rollouts/" + GatewayClient.encode(service);
    }

    static List<RolloutProgress> all(GatewayClient client) {
        return client.get("/api/rollouts")
                .valueStream()
                .map(RolloutProgress::new)
                .toList();
    }

    String text(String field) {
        return json.path(field).asString();
    }

    boolean isActive() {
        return text("state").equals("running") || text("state").equals("paused");
    }

    /** One line on where it stands. */
    String summary() {
        String stage = json.path("percent").asInt() == 0 ? "in shadow" : "at " + text("percent") + "%";
        return isActive() ? "%s %s: %s".formatted(text("state"), stage, text("message")) : text("message");
    }

    /** Prints the events from this one on, and returns how many there are in all. */
    int printLog(int from) {
        JsonNode log = json.path("log");
        log.valueStream()
                .skip(from)
                .forEach(event ->
                        Terminal.line(timeOfDay(Instant.parse(event.path("time").asString())) + "  "
                                + event.path("text").asString()));
        return Math.max(from, log.size());
    }

    void printDifferences() {
        if (json.path("differences").isEmpty()) {
            return;
        }
        var table = new TextTable("FIELD", "DIFFERENCE", "SEEN", "EXAMPLE", text("stable"), text("candidate"));
        for (JsonNode difference : json.path("differences")) {
            Object[] cells = {difference.path("field"), difference.path("kind"), difference.path("count")};
            if (difference.path("examples").isEmpty()) {
                table.row(cells[0], cells[1], cells[2], "(expired)", "", "");
            }
            for (JsonNode example : difference.path("examples")) {
                table.row(
                        cells[0],
                        cells[1],
                        cells[2],
                        example.path("request"),
                        example.path("stable"),
                        example.path("candidate"));
                Arrays.fill(cells, "");
            }
        }
        table.print();
    }

    static String timeOfDay(Instant time) {
        return DateTimeFormatter.ofPattern("HH:mm:ss").format(time.atZone(ZoneId.systemDefault()));
    }
}
