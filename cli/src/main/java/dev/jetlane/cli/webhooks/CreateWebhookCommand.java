package dev.jetlane.cli.webhooks;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.terminal.Terminal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** The one client command whose {@code --url} is not the gateway's. */
@Command(
        name = "create",
        description = "Deliver a topic over HTTP, and print the signing secret. Changes a webhook that exists.")
final class CreateWebhookCommand implements Runnable {
    @Parameters(paramLabel = "NAME")
    String name = "";

    @Option(names = "--topic", paramLabel = "TOPIC", required = true, description = "The topic to deliver.")
    String topic = "";

    // Variables go by an option's longest name, and JETLANE_URL must not become the receiver.
    @Option(
            names = {"--url", "--receiver"},
            paramLabel = "URL",
            required = true,
            description = "Where each record is posted.")
    String receiver = "";

    @Option(names = "--from", paramLabel = "START", description = "earliest, latest or a time (default: latest).")
    @Nullable
    String from;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For one request (default: 15s).")
    @Nullable
    Duration timeout;

    @Option(names = "--concurrency", paramLabel = "N", description = "Requests open at once (default: 16).")
    @Nullable
    Integer concurrency;

    @Option(
            names = "--max-attempts",
            paramLabel = "N",
            description = "Before a record becomes a dead letter (default: 1500, which take a day).")
    @Nullable
    Integer maxAttempts;

    @Option(
            names = "--backoff",
            paramLabel = "TIME",
            description = "The first pause, which doubles up to a minute (default: 1s).")
    @Nullable
    Duration backoff;

    @Option(
            names = "--gateway",
            paramLabel = "URL",
            defaultValue = "${env:JETLANE_URL}",
            description = "The gateway (JETLANE_URL; default: http://127.0.0.1:8888).")
    @Nullable
    String gateway;

    @Option(names = "--data", paramLabel = "DIR", description = "The server's data folder, for the token.")
    @Nullable
    Path data;

    @Option(names = "--ca-cert", paramLabel = "PEM", description = "Trust these certificates for an https gateway.")
    @Nullable
    Path certificates;

    @Override
    public void run() {
        var settings = new HashMap<String, @Nullable Object>();
        settings.put("topic", topic);
        settings.put("url", receiver);
        settings.put("from", from);
        settings.put("timeout", Objects.toString(timeout, null));
        settings.put("concurrency", concurrency);
        settings.put("maxAttempts", maxAttempts);
        settings.put("backoff", Objects.toString(backoff, null));
        JsonNode webhook =
                ClientOptions.of(gateway, data, certificates).client().put(WebhooksCommand.path(name), settings);
        Terminal.note("%s webhook %s of %s. Its signing secret is:"
                .formatted(webhook.path("created").asBoolean() ? "Created" : "Updated", name, topic));
        Terminal.line(webhook.path("secret").asString());
    }
}
