package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show each service's running or latest rollout.")
final class RolloutStatusCommand implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "Only this service.")
    @Nullable
    String service;

    @Option(names = "--json", description = "Print the gateway's JSON.")
    boolean json;

    @Override
    public void run() {
        GatewayClient client = gateway.client();
        if (json) {
            Terminal.json(client.get(service == null ? "/api/rollouts" : RolloutProgress.path(service)));
            return;
        }
        List<RolloutProgress> rollouts = service == null
                ? RolloutProgress.all(client)
                : List.of(new RolloutProgress(client.get(RolloutProgress.path(service))));
        if (rollouts.isEmpty()) {
            Terminal.line("There has been no rollout");
        }
        for (RolloutProgress rollout : rollouts) {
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
