package dev.jetlane.cli.status;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.terminal.Terminal;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "status", description = "Show the members, views, services and subscriptions.")
final class StatusCommand implements Callable<Integer> {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Option(names = "--json", description = "Print the reply of GET /api/status.")
    boolean json;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "Wait until all is ready, and fail if it is not by then.")
    @Nullable
    Duration limit;

    @Override
    public Integer call() {
        JsonNode status = limit == null
                ? gateway.client().get("/api/status")
                : ReadinessWait.await(gateway::client, limit, missing -> Terminal.note("Waiting for " + missing));
        if (json) {
            Terminal.json(status);
        } else {
            StatusReport.print(status);
        }
        return 0;
    }
}
