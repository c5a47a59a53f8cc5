package dev.jetlane.cluster.rollout;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.routing.rollout.Evidence;
import dev.jetlane.routing.rollout.Rollout;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/**
 * Where gateways share their evidence: one map entry for each stage and gateway. A gateway posts all that it has seen
 * each time, so whatever the cluster loses is back a moment later. Thread-safe.
 */
final class SharedEvidence {
    private static final String MAP = "jetlane.rollout-evidence.1";
    private static final Duration KEPT = Duration.ofMinutes(1);

    private final HazelcastInstance hazelcast;
    private final String gateway = UUID.randomUUID().toString();
    private final Map<String, Evidence> sums = new ConcurrentHashMap<>();

    SharedEvidence(HazelcastInstance hazelcast) {
        this.hazelcast = hazelcast;
    }

    /** Posts this gateway's evidence, and returns the sum over all gateways. Blocks. */
    Evidence exchange(Rollout rollout, Evidence own) {
        IMap<String, String> map = hazelcast.getMap(MAP);
        String stage = rollout.stageId() + " ";
        map.set(stage + gateway, JsonMapper.shared().writeValueAsString(own), KEPT.toSeconds(), TimeUnit.SECONDS);
        Evidence sum = map.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(stage))
                .map(entry -> JsonMapper.shared().readValue(entry.getValue(), Evidence.class))
                .reduce(Evidence.NONE, Evidence::plus);
        sums.put(rollout.stageId(), sum);
        return sum;
    }

    /** The sum at the last exchange. It needs no cluster, so neither does an abort. */
    Evidence latest(Rollout rollout) {
        return sums.getOrDefault(rollout.stageId(), Evidence.NONE);
    }

    void forget(String stageId) {
        sums.remove(stageId);
    }
}
