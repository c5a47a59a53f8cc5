package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayOptions;
import dev.jetlane.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show each service's running or latest rollout.")
final class StatusCommand implements Runnable {
    @Mixin
    GatewayOptions gateway = new GatewayOptions();

    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "Only this service.")
    @Nullable
    String service;

    @Option(names = "--json", description = "Print the gateway's JSON.")
    boolean json;

    @Override
    public void run() {
        GatewayClient client = gateway.client();
        if (json) {
            Terminal.json(client.get(service == null ? "/api/rollouts" : Progress.path(service)));
            return;
        }
        List<Progress> rollouts =
                service == null ? Progress.all(client) : List.of(new Progress(client.get(Progress.path(service))));
        if (rollouts.isEmpty()) {
            Terminal.line("There has been no rollout");
        }
        for (Progress rollout : rollouts) {
            Terminal.line("%s %s to %s: %s"
                    .formatted(
                            rollout.text("service"),
                            rollout.text("stable"),
                            rollout.text("candidate"),
                            rollout.summary()));
            rollout.printLog(0);
            rollout.printDifferences();
        }
    }
}
