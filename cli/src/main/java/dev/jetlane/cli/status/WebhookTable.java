package dev.jetlane.cli.status;

import dev.jetlane.cli.terminal.TextTable;
import tools.jackson.databind.JsonNode;

/** Webhooks as a table. */
public final class WebhookTable {
    private WebhookTable() {}

    public static TextTable of(JsonNode webhooks) {
        var table = new TextTable(
                "WEBHOOK", "TOPIC", "URL", "STATE", "BACKLOG", "DELIVERED", "DEAD LETTERS", "LAST PROBLEM");
        webhooks.forEach(webhook -> table.row(
                webhook.path("name"),
                webhook.path("topic"),
                webhook.path("url"),
                webhook.path("state"),
                StatusReport.figure(webhook.path("backlog")),
                StatusReport.figure(webhook.path("delivered")),
                StatusReport.figure(webhook.path("deadLetters")),
                StatusReport.lost(webhook) + problem(webhook)));
        return table;
    }

    private static String problem(JsonNode webhook) {
        JsonNode last = webhook.path("lastProblem");
        return webhook.hasNonNull("problem") || !last.isObject()
                ? webhook.path("problem").asString("")
                : last.path("time").asString().replaceFirst("\\.\\d+", "") + " "
                        + last.path("reason").asString();
    }
}
