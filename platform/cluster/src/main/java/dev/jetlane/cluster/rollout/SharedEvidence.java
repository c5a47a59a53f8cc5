package dev.jetlane.cluster.rollout;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.routing.rollout.Difference;
import dev.jetlane.routing.rollout.Evidence;
import dev.jetlane.routing.rollout.Rollout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Where gateways share their evidence: one map entry for each stage and gateway. A gateway posts all that it has seen
 * each time, so whatever the cluster loses is back a moment later. Thread-safe.
 */
final class SharedEvidence {
    private static final String MAP = "jetlane.rollout-evidence.1";
    private static final Duration KEPT = Duration.ofMinutes(1);

    private static final String DIFFERENCES = "jetlane.rollout-differences.1";
    private static final Duration DIFFERENCES_KEPT = Duration.ofDays(1);

    private final HazelcastInstance hazelcast;
    private final String gateway = UUID.randomUUID().toString();
    private final Map<String, Sum> sums = new ConcurrentHashMap<>();

    /** The evidence of all gateways, as it was at a time of the stage's own clock. */
    record Sum(Evidence evidence, long at) {}

    SharedEvidence(HazelcastInstance hazelcast) {
        this.hazelcast = hazelcast;
    }

    /** Posts this gateway's evidence, and returns the sum over all gateways. Blocks. */
    Evidence exchange(Rollout rollout, Evidence own, long now) {
        if (!own.differences().isEmpty()) {
            // First, since any gateway that sees them in the evidence may end the rollout.
            post(DIFFERENCES, attempt(rollout), own.differences(), DIFFERENCES_KEPT);
        }
        post(MAP, rollout.stageId(), own, KEPT);
        Evidence sum = read(MAP, rollout.stageId(), Evidence.class).reduce(Evidence.NONE, Evidence::plus);
        sums.put(rollout.stageId(), new Sum(sum, now));
        return sum;
    }

    /** The differences of an ended shadow stage, with their examples until those expire or the cluster is lost. Blocks. */
    List<Difference> differences(Rollout rollout) {
        if (rollout.differences().isEmpty()) {
            return List.of();
        }
        try {
            return read(DIFFERENCES, attempt(rollout), Difference[].class)
                    .map(List::of)
                    .reduce(Difference::merge)
                    .orElse(rollout.differences());
        } catch (HazelcastException | IllegalStateException unreachable) {
            return rollout.differences();
        }
    }

    /** The sum at the last exchange. It needs no cluster, so neither does an abort. */
    Sum latest(Rollout rollout) {
        return sums.getOrDefault(rollout.stageId(), new Sum(Evidence.NONE, rollout.stageStartedAt()));
    }

    void forget(String stageId) {
        sums.remove(stageId);
    }

    private void post(String map, String subject, Object value, Duration kept) {
        hazelcast
                .getMap(map)
                .set(
                        subject + " " + gateway,
                        JsonMapper.shared().writeValueAsString(value),
                        kept.toSeconds(),
                        TimeUnit.SECONDS);
    }

    private <T> Stream<T> read(String map, String subject, Class<T> type) {
        return hazelcast.<String, String>getMap(map).entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(subject + " "))
                .map(entry -> JsonMapper.shared().readValue(entry.getValue(), type));
    }

    private static String attempt(Rollout rollout) {
        return rollout.service() + "/" + rollout.startedAt();
    }
}
