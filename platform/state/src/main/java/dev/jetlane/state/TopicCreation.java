package dev.jetlane.state;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;

/** Creates one topic, with as much of what we would like as the broker's rules allow. */
final class TopicCreation {
    private static final int ENOUGH_REPLICAS = 3;

    private final Admin admin;
    private final String name;
    private final int partitions;
    private final AdminWait wait;

    /** Waits for an admin call, and throws the broker's refusal as it is. */
    interface AdminWait {
        <T> T await(Future<T> call);
    }

    TopicCreation(Admin admin, String name, int partitions, AdminWait wait) {
        this.admin = admin;
        this.name = name;
        this.partitions = partitions;
        this.wait = wait;
    }

    void create(Map<String, String> settings) {
        var required = new HashMap<>(settings);
        required.keySet().removeIf(TopicCreation::isHint);
        Optional<Short> replicas = replicasAboveDefault(required);
        try {
            send(replicas, settings, false);
        } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException refused) {
            var allowed = new HashMap<>(required);
            settings.forEach((setting, value) -> {
                allowed.put(setting, value);
                if (isHint(setting) && !allows(replicas, allowed)) {
                    allowed.remove(setting);
                }
            });
            send(replicas, allowed, false);
        }
    }

    /** These only tune when space is freed. Managed brokers refuse some of them. */
    private static boolean isHint(String setting) {
        return setting.startsWith("segment.") || setting.equals("delete.retention.ms");
    }

    /**
     * Empty leaves the number to the broker. Live nodes may be fewer than the cluster has, so they can only raise it.
     * Redpanda takes odd numbers only, which is one reason to ask first.
     */
    private Optional<Short> replicasAboveDefault(Map<String, String> settings) {
        int nodes = wait.await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(Topics.TIMEOUT_MILLIS))
                        .nodes())
                .size();
        short wanted = (short) Math.min(nodes, ENOUGH_REPLICAS);
        boolean raises = wanted > 1 && wanted > defaultReplicas(settings).orElse(ENOUGH_REPLICAS - 1);
        return Optional.of(wanted).filter(any -> raises && allows(Optional.of(wanted), settings));
    }

    /** A trial run tells it with no right to the cluster, though only to those who may describe the topic's settings. */
    private Optional<Integer> defaultReplicas(Map<String, String> settings) {
        try {
            return Optional.of(wait.await(send(Optional.empty(), settings, true).replicationFactor(name)))
                    .filter(replicas -> replicas > 0);
        } catch (InvalidReplicationFactorException moreThanAreLive) {
            return Optional.of(Integer.MAX_VALUE);
        } catch (ApiException untold) {
            return Optional.empty();
        }
    }

    private boolean allows(Optional<Short> replicas, Map<String, String> settings) {
        try {
            send(replicas, settings, true);
            return true;
        } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException refused) {
            return false;
        }
    }

    private CreateTopicsResult send(Optional<Short> replicas, Map<String, String> settings, boolean trial) {
        CreateTopicsResult result = admin.createTopics(
                List.of(new NewTopic(name, Optional.of(partitions), replicas).configs(settings)),
                new CreateTopicsOptions()
                        .timeoutMs(Topics.CHANGE_TIMEOUT_MILLIS)
                        .validateOnly(trial));
        wait.await(result.all());
        return result;
    }
}
