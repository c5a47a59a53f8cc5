package dev.jetlane.broker;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.utils.Time;

/**
 * Makes a crashed node's controller forget its broker, before that broker starts again.
 *
 * <p>Kafka 4.4 would otherwise resume the commits that were under way while it still takes itself for their partitions'
 * leader. When it then registers, the partitions have no leader for a moment, so it takes them for deleted and drops the
 * commit markers. Those transactions, which were acknowledged, would stay open and block their readers for good.
 */
final class CrashRecovery {
    private CrashRecovery() {}

    static boolean isNeeded(Path data) {
        return Files.exists(data.resolve("meta.properties")) && !Files.exists(data.resolve(".kafka_cleanshutdown"));
    }

    /** Runs the controller alone, for a moment. The settings are those of a node that is its own quorum. */
    static void run(Properties node, String controllerAddress) {
        var settings = new Properties();
        settings.putAll(node);
        settings.keySet().removeAll(Set.of("advertised.listeners", "inter.broker.listener.name"));
        settings.putAll(Map.of("process.roles", "controller", "listeners", "CONTROLLER://" + controllerAddress));
        var config = KafkaConfig.fromProps(settings, false);
        var controller = new KafkaRaftServer(config, Time.SYSTEM);
        controller.startup();
        try (Admin admin = Admin.create(Map.of("bootstrap.controllers", controllerAddress))) {
            admin.unregisterBroker(config.nodeId())
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
                throw new IllegalStateException("Cannot recover the broker after its crash: " + e.getCause(), e);
            }
        } finally {
            controller.shutdown();
            controller.awaitShutdown();
        }
    }
}
