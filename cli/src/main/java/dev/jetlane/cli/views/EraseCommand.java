package dev.jetlane.cli.views;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description = "Remove a key from a view's versions, the views on it, its stored state and its dead letters.")
final class EraseCommand implements Runnable {

    private static final Duration POLL = Duration.ofMillis(500);

    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(index = "0", paramLabel = "VIEW", description = "A view or a window.")
    String view = "";

    @Parameters(index = "1", paramLabel = "KEY")
    String key = "";

    @Option(names = "--wait", description = "Return only when the key has left Jetlane's own topics too.")
    boolean untilPurged;

    @Override
    public void run() {
        GatewayClient client = gateway.client();
        String path = "/api/erasures/" + GatewayClient.encode(view);
        long number = client.post(path, Map.of("key", key)).path("erasure").asLong();
        Terminal.line("Erased the key from %s, as erasure %d".formatted(view, number));
        Terminal.note("Its events are still in the topics that %s reads, which are yours to clean".formatted(view));
        if (untilPurged) {
            while (client.get(path).path("purged").asLong() < number) {
                Waiting.pause(POLL);
            }
            Terminal.line("It has left Jetlane's own topics");
        }
    }
}
