package dev.jetlane.cli.consume;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import java.util.ArrayList;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** Looks after subscriptions. */
@Command(name = "subscriptions", description = "Show, rewind or delete subscriptions.")
public final class SubscriptionCommands {
    @Command(name = "list", description = "Show a topic's subscriptions, and what is blocking each.")
    void list(@Mixin ClientOptions gateway, @Parameters(paramLabel = "TOPIC") String topic) {
        JsonNode all = gateway.client().get(RecordSource.topicPath(topic) + "/subscriptions");
        var table = new TextTable("SUBSCRIPTION", "MODE", "CONSUMERS", "BACKLOG", "LEASED", "RETRYING", "DEAD LETTERS");
        var notes = new ArrayList<String>();
        for (JsonNode status : all) {
            String name = status.path("name").asString();
            table.row(
                    name,
                    status.path("mode").asString(),
                    status.path("consumers").size(),
                    status.path("backlog").asLong(),
                    status.path("leased").asLong(),
                    status.path("retrying").asLong(),
                    status.path("deadLetters").asLong());
            if (!status.path("running").asBoolean()) {
                notes.add(name + ": " + status.path("problem").asString("its job does not answer"));
            }
            if (status.path("missed").asLong() > 0) {
                notes.add("%s: retention removed %s offsets before they were delivered"
                        .formatted(name, status.path("missed")));
            }
            status.path("blocking").forEach(blocker -> notes.add(name + ": " + describe(blocker)));
        }
        table.print();
        Terminal.lines(notes);
    }

    private static String describe(JsonNode blocker) {
        return "key %s, partition %s, offset %s, attempt %s. %s"
                .formatted(
                        blocker.path("key"),
                        blocker.path("partition"),
                        blocker.path("offset"),
                        blocker.path("attempt"),
                        blocker.path("reason").asString());
    }

    @Command(name = "rewind", description = "Move a subscription back or forward.")
    void rewind(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "TOPIC") String topic,
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "START", description = "earliest, latest or a time.") String to) {
        JsonNode status =
                gateway.client().post(RecordSource.subscriptionPath(topic, name) + "/rewind", Map.of("to", to));
        Terminal.line("Moved %s to %s; its backlog is %s".formatted(name, to, status.path("backlog")));
    }

    @Command(name = "delete", description = "Delete a subscription. The topic and the dead letters stay.")
    void delete(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "TOPIC") String topic,
            @Parameters(paramLabel = "NAME") String name) {
        gateway.client().delete(RecordSource.subscriptionPath(topic, name));
        Terminal.line("Deleted subscription %s of %s".formatted(name, topic));
    }
}
