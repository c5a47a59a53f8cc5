package dev.jetlane.cli.server;

import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "broker", description = "Run a single Apache Kafka node.")
final class BrokerCommand implements Runnable {
    @Mixin
    DataOptions data = new DataOptions();

    @Option(
            names = {"--kafka-port"},
            paramLabel = "PORT",
            description = "The clients' port; the next is taken too (JETLANE_KAFKA_PORT; default: 9092).")
    int port = 9092;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Where to listen (JETLANE_BIND; default: 127.0.0.1).")
    String bind = Ports.LOOPBACK;

    @Option(
            names = "--advertise",
            paramLabel = "HOST[:PORT]",
            description = "How clients reach it (JETLANE_ADVERTISE; default: the bound address).")
    @Nullable
    String advertise;

    @Option(
            names = "--broker-config",
            paramLabel = "FILE",
            description = "Kafka server properties (JETLANE_BROKER_CONFIG).")
    @Nullable
    Path settingsFile;

    @Override
    public void run() {
        Lifetime.runUntilSignal(lifetime -> {
            lifetime.open("data folder", data::lock).get();
            Ports.requireFree(bind, port, "--kafka-port");
            Ports.requireFree(Ports.LOOPBACK, port + 1, "--kafka-port");
            String advertised = advertised();
            var settings = new HashMap<>(Map.of(
                    "listeners",
                    "PLAINTEXT://%s:%d,CONTROLLER://%s:%d".formatted(bind, port, Ports.LOOPBACK, port + 1),
                    "advertised.listeners",
                    "PLAINTEXT://" + advertised));
            settings.putAll(KafkaOptions.read(settingsFile));
            lifetime.open("broker", () -> EmbeddedBroker.start(data.brokerFiles(), port, port + 1, settings))
                    .get();
            Terminal.line("Broker is ready at " + advertised);
        });
    }

    private String advertised() {
        if (advertise != null) {
            return advertise.matches(".*:[0-9]+") ? advertise : advertise + ":" + port;
        }
        if (Ports.resolve(bind).isAnyLocalAddress()) {
            throw new Failure(
                    "Clients cannot connect to %s; give the name that they use with --advertise".formatted(bind));
        }
        return Ports.hostAndPort(bind, port);
    }
}
