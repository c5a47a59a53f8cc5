package dev.jetlane.cli.webhooks;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.status.WebhookTable;
import dev.jetlane.cli.terminal.Terminal;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "webhooks", description = "Deliver topics over HTTP.", subcommands = CreateWebhookCommand.class)
final class WebhooksCommand {
    @Command(description = "Show each webhook's backlog and last problem.")
    void list(@Mixin ClientOptions gateway, @Option(names = "--json", description = "Print JSON.") boolean json) {
        JsonNode webhooks = gateway.client().get("/api/webhooks");
        if (json) {
            Terminal.json(webhooks);
        } else if (webhooks.isEmpty()) {
            Terminal.note("There is no webhook; make one with 'jetlane webhooks create'");
        } else {
            WebhookTable.of(webhooks).print();
        }
    }

    @Command(description = "Print a new signing secret. The old one signs too for a while.")
    void rotate(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--overlap", paramLabel = "TIME", description = "How long both sign (default: 1d).")
                    @Nullable
                    Duration overlap) {
        JsonNode webhook = gateway.client()
                .post(path(name) + "/rotate", overlap == null ? null : Map.of("overlap", overlap.toString()));
        Terminal.line(webhook.path("secret").asString());
    }

    @Command(description = "Deliver from an earlier record again, or skip ahead.")
    void rewind(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "START", description = "earliest, latest or a time.") String to) {
        gateway.client().post(path(name) + "/rewind", Map.of("to", to));
        Terminal.line("Moved webhook %s to %s".formatted(name, to));
    }

    @Command(description = "Delete a webhook. What it has not delivered stays in the topic.")
    void delete(@Mixin ClientOptions gateway, @Parameters(paramLabel = "NAME") String name) {
        gateway.client().delete(path(name));
        Terminal.line("Deleted webhook " + name);
    }

    static String path(String name) {
        return "/api/webhooks/" + GatewayClient.encode(name);
    }
}
