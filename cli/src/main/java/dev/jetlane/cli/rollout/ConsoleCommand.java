package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "console", description = "Print a link that signs in to the console, once.")
public final class ConsoleCommand implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Override
    public void run() {
        GatewayClient client = gateway.client();
        Terminal.line(client.url()
                + client.post("/api/console/codes", null).path("path").asString());
    }
}
