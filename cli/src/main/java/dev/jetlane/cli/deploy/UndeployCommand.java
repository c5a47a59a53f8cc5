package dev.jetlane.cli.deploy;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undeploy", description = "Remove one version of a service, a view or a window.")
final class UndeployCommand implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(index = "0", paramLabel = "NAME")
    String name = "";

    @Parameters(index = "1", paramLabel = "VERSION")
    String version = "";

    @Option(
            names = "--force",
            description = "Remove a service's last version, or a view that could not be built again.")
    boolean force;

    @Override
    public void run() {
        gateway.client()
                .delete("/api/deployments/%s/%s?force=%s"
                        .formatted(GatewayClient.encode(name), GatewayClient.encode(version), force));
        Terminal.line("Undeployed %s %s".formatted(name, version));
    }
}
