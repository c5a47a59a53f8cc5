package dev.jetlane.cli.consume;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** Prints a topic's records as they come. */
@Command(name = "consume", description = "Print a topic's records as 'key | value' lines, and wait for more.")
public final class Consume implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
    String topic = "";

    @Option(
            names = "--subscription",
            paramLabel = "NAME",
            description = "Read through this subscription, made if it is missing, and acknowledge what is printed.")
    @Nullable
    String subscription;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "The subscription's mode: exclusive (the default), failover, shared or key_shared.")
    @Nullable
    String mode;

    @Option(
            names = "--from",
            paramLabel = "START",
            description = "earliest, latest or a time. The default is earliest, but latest for a new subscription.")
    @Nullable
    String from;

    @Option(names = "--max", paramLabel = "N", description = "Stop after this many records.")
    long max = Long.MAX_VALUE;

    @Override
    public void run() {
        if (max < 1) {
            throw new Failure("--max cannot be %d; use 1 or more".formatted(max));
        }
        if (subscription == null && mode != null) {
            throw new Failure("--mode says how the consumers of a subscription share it; name one with --subscription");
        }
        GatewayClient client = gateway.client();
        try (RecordSource source = subscription == null
                ? new TopicSource(client, topic, Objects.requireNonNullElse(from, "earliest"))
                : SubscriptionSource.join(client, topic, subscription, mode, from)) {
            for (long left = max; left > 0; ) {
                int wanted = (int) Math.min(left, Integer.MAX_VALUE);
                JsonNode records = patiently(() -> source.next(wanted));
                Terminal.lines(records.valueStream().map(Consume::line).toList());
                patiently(() -> source.printed(records));
                left -= records.size();
            }
        }
    }

    private static String line(JsonNode record) {
        return text(record.path("key")) + " | " + text(record.path("value"));
    }

    private static String text(JsonNode field) {
        return field.isNull() ? "null" : field.asString();
    }

    /** Rides out a failover or a restart. */
    private static JsonNode patiently(Supplier<JsonNode> call) {
        for (int tries = 0; ; tries++) {
            try {
                return call.get();
            } catch (GatewayError error) {
                if (!error.isTemporary()) {
                    throw error;
                }
                if (tries == 0) {
                    Terminal.note("Waiting: " + error.getMessage());
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }
}
