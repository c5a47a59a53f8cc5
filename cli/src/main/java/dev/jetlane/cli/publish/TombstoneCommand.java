package dev.jetlane.cli.publish;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "tombstone", description = "Publish a record with a key and no value, which deletes that key's row.")
final class TombstoneCommand implements Runnable {

    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(index = "0", paramLabel = "TOPIC")
    String topic = "";

    @Parameters(index = "1", paramLabel = "KEY")
    String key = "";

    @Override
    public void run() {
        gateway.client().post("/api/topics/%s/tombstones".formatted(GatewayClient.encode(topic)), Map.of("key", key));
        Terminal.line("Published a tombstone to " + topic);
    }
}
