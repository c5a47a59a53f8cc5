package dev.jetlane.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** One KRaft node that is broker and controller. Starting it again on the same folder brings its topics back. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String FLUSH_MILLIS = "500";
    private static final Set<String> CLUSTER_SETTINGS = Set.of("process.roles", "controller.quorum.voters");

    private final KafkaRaftServer server;
    private final String address;

    private EmbeddedBroker(KafkaRaftServer server, String address) {
        this.server = server;
        this.address = address;
    }

    /** Starts on free loopback ports. */
    public static EmbeddedBroker start(Path data) {
        return start(data, FreePorts.take(), FreePorts.take(), Map.of());
    }

    /**
     * Starts on loopback, and returns once clients can connect.
     *
     * @param overrides Kafka broker settings, which may replace the listeners
     */
    public static EmbeddedBroker start(Path data, int port, int controllerPort, Map<String, String> overrides) {
        String address = LOOPBACK + ":" + port;
        String controller = LOOPBACK + ":" + controllerPort;
        var settings = new Properties();
        settings.putAll(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "log.dirs", data.toAbsolutePath().toString(),
                "listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
                "advertised.listeners", "PLAINTEXT://" + address,
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@" + controller,
                "num.partitions", "4",
                "group.initial.rebalance.delay.ms", "0"));
        settings.putAll(Map.of(
                "offsets.topic.replication.factor", "1",
                "offsets.topic.num.partitions", "2",
                "transaction.state.log.replication.factor", "1",
                "transaction.state.log.min.isr", "1",
                "transaction.state.log.num.partitions", "2",
                "share.coordinator.state.topic.replication.factor", "1",
                "share.coordinator.state.topic.min.isr", "1",
                "log.cleaner.dedupe.buffer.size", String.valueOf(32 << 20),
                "socket.send.buffer.bytes", "-1",
                "socket.receive.buffer.bytes", "-1"));
        // Starting and stopping each take a few heartbeats.
        settings.put("broker.heartbeat.interval.ms", "500");
        // One node has no replica to get its writes back from, and Kafka would by default never force them to disk.
        settings.putAll(Map.of(
                "log.flush.interval.ms", "0",
                "log.flush.scheduler.interval.ms", FLUSH_MILLIS,
                "log.initial.task.delay.ms", FLUSH_MILLIS));
        settings.putAll(overrides);
        // A node of several needs its peers for any change, and they hand its partitions over.
        if (CrashRecovery.isNeeded(data) && Collections.disjoint(overrides.keySet(), CLUSTER_SETTINGS)) {
            CrashRecovery.run(settings, controller);
        }
        format(data);
        var server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        return new EmbeddedBroker(server, address);
    }

    private static void format(Path data) {
        if (Files.exists(data.resolve("meta.properties"))) {
            return;
        }
        String directory = data.toAbsolutePath().toString();
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    // Redpanda has the first transaction protocol only, and what runs here must run there.
                    .setFeatureLevel("transaction.version", (short) 1)
                    .addDirectory(directory)
                    .setMetadataLogDirectory(directory)
                    .run();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot prepare %s for the broker: %s".formatted(data, e.getMessage()), e);
        }
    }

    /** The value for {@code bootstrap.servers}. */
    public String address() {
        return address;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
