package dev.jetlane.dispatcher.client;

import com.hazelcast.cluster.Member;
import com.hazelcast.partition.Partition;
import com.hazelcast.partition.PartitionService;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Which member owns which key. Each member is known by its lead partition, the lowest that it owns: a batch under a key
 * in that partition reaches the member that holds its rows. Being out of date costs speed only.
 */
final class Placement {
    private final PartitionService partitions;
    private volatile int[] leadOf = {};
    private volatile Set<Integer> leads = Set.of();

    Placement(PartitionService partitions) {
        this.partitions = partitions;
    }

    void refresh() {
        Set<Partition> all = partitions.getPartitions();
        int[] lead = new int[all.size()];
        Map<@Nullable Member, Integer> first = new HashMap<>();
        all.stream()
                .sorted(Comparator.comparingInt(Partition::getPartitionId))
                .forEach(partition -> lead[partition.getPartitionId()] =
                        first.computeIfAbsent(partition.getOwner(), owner -> partition.getPartitionId()));
        leadOf = lead;
        leads = Set.copyOf(first.values());
    }

    /** One partition for each member. */
    Set<Integer> leads() {
        return leads;
    }

    int partitionOf(String key) {
        return partitions.getPartition(key).getPartitionId();
    }

    /** The lead partition of the key's owner; calls with no key are spread over the members. */
    int leadOf(String key) {
        int[] lead = leadOf;
        return lead[key.isEmpty() ? ThreadLocalRandom.current().nextInt(lead.length) : partitionOf(key)];
    }
}
