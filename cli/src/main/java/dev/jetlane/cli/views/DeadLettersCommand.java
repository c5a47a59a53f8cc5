package dev.jetlane.cli.views;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "dead-letters",
        description = "Show, replay or discard the records that a view, window or subscription gave up on.")
final class DeadLettersCommand {
    private static final String NAME = "A view, a window, a pipeline, a webhook, or TOPIC.SUBSCRIPTION.";
    private static final String EACH = "Of a view or window (default: every version).";
    private static final int SHOWN_LENGTH = 200;

    @Command(description = "List them, with the reason for each.")
    void list(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "100",
                            description = "The most to show (default: 100).")
                    int limit,
            @Option(names = "--json", description = "Print JSON, with values in full.") boolean json,
            @Option(
                            names = "--version",
                            paramLabel = "VERSION",
                            description = "Of a view or window (default: the active one).")
                    @Nullable
                    String version) {
        JsonNode letters = gateway.client().get(path(name) + "?limit=" + limit + query("&", version));
        if (json) {
            Terminal.json(letters);
        } else if (letters.isEmpty()) {
            Terminal.note(name + " has no dead letters");
        } else {
            var table = new TextTable("TOPIC", "PARTITION", "OFFSET", "KEY", "REASON", "VALUE");
            letters.forEach(letter -> table.row(
                    letter.path("topic"),
                    letter.path("partition"),
                    letter.path("offset"),
                    letter.path("key"),
                    letter.path("reason"),
                    Terminal.shortened(letter.path("value").asString(""), SHOWN_LENGTH)));
            table.print();
        }
        if (letters.size() >= limit) {
            Terminal.note("There may be more; raise --limit");
        }
    }

    @Command(description = "Hand them to their owner again.")
    void replay(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(names = "--version", paramLabel = "VERSION", description = EACH) @Nullable String version) {
        Terminal.line("Replayed "
                + Terminal.count(
                        gateway.client()
                                .post(path(name) + "/replay" + query("?", version), null)
                                .path("replayed")
                                .asLong(),
                        "dead letter"));
    }

    @Command(description = "Take them off the list for good, without handing them to their owner.")
    void discard(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(names = "--version", paramLabel = "VERSION", description = EACH) @Nullable String version) {
        long discarded = gateway.client()
                .delete(path(name) + query("?", version))
                .path("discarded")
                .asLong();
        Terminal.line("Discarded " + Terminal.count(discarded, "dead letter"));
    }

    private static String query(String separator, @Nullable String version) {
        return version == null ? "" : separator + "version=" + GatewayClient.encode(version);
    }

    private static String path(String name) {
        return "/api/dead-letters/" + GatewayClient.encode(name);
    }
}
