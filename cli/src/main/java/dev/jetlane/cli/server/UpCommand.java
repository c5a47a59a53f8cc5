package dev.jetlane.cli.server;

import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.simulate.SimulatedTraffic;
import dev.jetlane.cli.simulate.Simulator;
import dev.jetlane.cli.status.ReadinessWait;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cluster.ClusterMember;
import dev.jetlane.cluster.Installation;
import dev.jetlane.gateway.Gateway;
import dev.jetlane.gateway.GatewayOptions;
import dev.jetlane.state.Broker;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Start a broker, a cluster, a gateway, the example applications and simulated traffic.")
final class UpCommand implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(UpCommand.class);
    private static final int MAX_MEMBERS = 10;

    @Mixin
    HttpOptions http = new HttpOptions();

    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Mixin
    DataOptions data = new DataOptions();

    @Option(
            names = "--cluster-port",
            paramLabel = "PORT",
            description = "The first member's port (JETLANE_CLUSTER_PORT; default: 5701).")
    int clusterPort = 5701;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            description = "The embedded broker's port (JETLANE_KAFKA_PORT; default: 9092).")
    int kafkaPort = 9092;

    @Option(names = "--members", paramLabel = "N", description = "From 2, each member is its own process (default: 1).")
    int members = 1;

    @Option(names = "--no-traffic", description = "Simulate no records of any kind.")
    boolean noTraffic;

    @Option(names = "--empty", description = "Deploy no applications.")
    boolean empty;

    @Option(
            names = "--demo",
            description = "Deploy the applications and simulate traffic although --kafka names a real broker.")
    boolean demo;

    @Override
    public void run() {
        if (members < 1 || members > MAX_MEMBERS) {
            throw new Failure("--members takes 1 to %d; run more with 'jetlane member'".formatted(MAX_MEMBERS));
        }
        Lifetime.runUntilSignal(this::start);
    }

    private void start(Lifetime lifetime) throws Exception {
        boolean embedded = !kafka.namesBroker();
        boolean applications = !empty && (embedded || demo);
        boolean traffic = !noTraffic && (embedded || demo);
        lifetime.open("data folder", data::lock).get();
        requireFreePorts(embedded);
        if (embedded) {
            kafka.address = Ports.hostAndPort(Ports.LOOPBACK, kafkaPort);
        }
        Installation installation = kafka.installation(data.folder(), memberAddresses());
        GatewayOptions options = http.gateway(installation, data.folder(), null);
        LOG.info("Starting, with data in {}", data.folder().path());

        CompletableFuture<?> broker = embedded
                ? lifetime.open(
                        "broker", () -> EmbeddedBroker.start(data.brokerFiles(), kafkaPort, kafkaPort + 1, Map.of()))
                : CompletableFuture.completedFuture(true);
        var parts = new ArrayList<CompletableFuture<?>>();
        for (int index = 0; index < members; index++) {
            int port = clusterPort + index;
            parts.add(lifetime.open(
                    "member",
                    () -> members == 1
                            ? ClusterMember.start(installation, Ports.LOOPBACK, port)
                            : ChildMember.start(memberOptions(port), kafka.asEnvironment())));
        }
        parts.add(lifetime.open("gateway", () -> Gateway.start(options)));
        broker.get();
        if (traffic) {
            Broker simulated =
                    lifetime.open("simulator's client", kafka::broker).get();
            parts.add(lifetime.open("simulator", () -> Simulator.start(simulated, SimulatedTraffic.DEMO)));
        }
        CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)).get();

        var gateway = new GatewayClient(URI.create("http://" + http.address()), options.token());
        if (applications) {
            Examples.deploy(gateway);
        }
        ReadinessWait.await(
                () -> gateway, ChronoUnit.FOREVER.getDuration(), waitingFor -> LOG.info("Waiting for {}", waitingFor));
        new Welcome(gateway, kafka.bootstrap(), data.folder(), traffic).print();
    }

    private void requireFreePorts(boolean embedded) {
        var taken = new HashMap<Integer, String>();
        BiConsumer<Integer, String> claim = (port, option) -> {
            String other = taken.put(port, option);
            if (other != null) {
                throw new Failure("%s and %s both need port %d; keep them ten apart".formatted(other, option, port));
            }
            Ports.requireFree(option.equals("--port") ? http.bind : Ports.LOOPBACK, port, option);
        };
        claim.accept(http.port, "--port");
        IntStream.range(0, members).forEach(index -> claim.accept(clusterPort + index, "--cluster-port"));
        if (embedded) {
            claim.accept(kafkaPort, "--kafka-port");
            claim.accept(kafkaPort + 1, "--kafka-port");
        }
    }

    private List<String> memberAddresses() {
        return IntStream.range(0, members)
                .mapToObj(index -> Ports.hostAndPort(Ports.LOOPBACK, clusterPort + index))
                .toList();
    }

    private List<String> memberOptions(int port) {
        var options = new ArrayList<>(List.of(
                "--bind=" + Ports.LOOPBACK,
                "--cluster-port=" + port,
                "--cluster=" + String.join(",", memberAddresses()),
                "--data=" + data.folder().path()));
        options.addAll(kafka.asArguments());
        return options;
    }
}
