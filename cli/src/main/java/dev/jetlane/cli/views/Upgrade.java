package dev.jetlane.cli.views;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.terminal.Progress;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The steps from one version of a view to another. */
record Upgrade(GatewayClient gateway, String view) {
    private static final Duration POLL = Duration.ofMillis(300);

    void printVersions() {
        JsonNode upgrade = gateway.get(path());
        var table = new TextTable("VERSION", "ROLE", "STATE", "READ", "ROWS", "LAG", "DEAD LETTERS", "");
        for (Map.Entry<String, JsonNode> named : upgrade.path("versions").properties()) {
            JsonNode version = named.getValue();
            String role = Stream.of("active", "previous")
                    .filter(each -> upgrade.path(each).asString("").equals(named.getKey()))
                    .findFirst()
                    .orElse("candidate");
            table.row(
                    named.getKey(),
                    role,
                    version.path("state"),
                    (int) (100 * version.path("progress").asDouble(0)) + "%",
                    version.path("rows"),
                    version.path("lag"),
                    version.path("deadLetters"),
                    version.path("problem"));
        }
        table.print();
    }

    void compare(String version) {
        JsonNode result = gateway.get(path() + "/compare?version=" + GatewayClient.encode(version));
        String active = result.path("active").asString();
        Terminal.line("%s%s: %s the same, %s different, %s only in %s, %s only in %s"
                .formatted(
                        result.path("complete").asBoolean(true) ? "" : "A sample of ",
                        Terminal.count(result.path("compared").asLong(), "row"),
                        result.path("same"),
                        result.path("different"),
                        result.path("onlyActive"),
                        active,
                        result.path("onlyCandidate"),
                        version));
        if (!result.path("fields").isEmpty()) {
            var fields = new TextTable("FIELD", "ROWS THAT DIFFER");
            result.path("fields").properties().forEach(field -> fields.row(field.getKey(), field.getValue()));
            Terminal.line("");
            fields.print();
        }
        if (!result.path("examples").isEmpty()) {
            var examples = new TextTable("KEY", "VERSION", "ROW");
            result.path("examples")
                    .forEach(example -> examples.row(example.path("key"), active, example.path("active"))
                            .row("", version, example.path("candidate")));
            Terminal.line("");
            examples.print();
        }
    }

    /** The gateway judges whether the version has caught up, and answers 409 until it has. */
    void switchTo(String version, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        JsonNode switched = null;
        try (var progress = new Progress("Building " + version)) {
            while (switched == null) {
                try {
                    switched = gateway.post(path() + "/switch", Map.of("version", version));
                } catch (GatewayError refused) {
                    if (refused.status() != 409 || System.nanoTime() > deadline) {
                        throw refused;
                    }
                    JsonNode candidate = gateway.get(path()).path("versions").path(version);
                    if (candidate.isMissingNode()
                            || Set.of("failing", "paused")
                                    .contains(candidate.path("state").asString())) {
                        throw refused;
                    }
                    progress.show(candidate.path("progress").asDouble(0), candidate.path("lag") + " events to go");
                    Waiting.pause(POLL);
                }
            }
        }
        printActive(switched);
    }

    void back() {
        printActive(gateway.post(path() + "/back", null));
    }

    private void printActive(JsonNode upgrade) {
        Terminal.line("%s now serves %s%s"
                .formatted(
                        view,
                        upgrade.path("active").asString(),
                        upgrade.hasNonNull("previous")
                                ? "; 'views back %s' returns to %s"
                                        .formatted(
                                                view, upgrade.path("previous").asString())
                                : ""));
    }

    private String path() {
        return "/api/upgrades/" + GatewayClient.encode(view);
    }
}
