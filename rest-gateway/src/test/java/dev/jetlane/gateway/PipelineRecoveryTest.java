package dev.jetlane.gateway;

import static dev.jetlane.gateway.PipelineRig.sale;
import static dev.jetlane.gateway.PipelineRig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.pipelines.Samples;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.core.metrics.MetricNames;
import dev.jetlane.cluster.ClusterMember;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.junit.jupiter.api.Test;

class PipelineRecoveryTest extends PipelineSuite {
    private static final int PRODUCTS = 40;

    PipelineRecoveryTest(LocalStack stack) {
        super(stack);
    }

    @Test
    void snapshotsCarryStateThroughAMembersDeathWithExactCounts() {
        HazelcastInstance first = stack.member().hazelcast();
        try (ClusterMember second =
                ClusterMember.start(stack.options(null).installation(), "127.0.0.1", LocalStack.freePort())) {
            soon().until(() -> first.getCluster().getMembers().size() == 2
                    && first.getPartitionService().isClusterSafe());
            soon().until(() -> first.getPartitionService().getPartitions().stream()
                    .anyMatch(partition -> !partition.getOwner().localMember()));
            rig.deploy(Samples.Tallying.class, Map.of("topic", "survived")).ok();
            publishRounds("survived", 25);
            rig.awaitCaughtUp("Tallying");
            Job job = first.getJet().getJob("pipeline Tallying v1");
            soon().until(() -> job.getMetrics().get(MetricNames.DISTRIBUTED_ITEMS_OUT).stream()
                            .filter(sent -> sent.value() > 0)
                            .count()
                    > 0);
            // What is left of the topic cannot give these totals, so only a snapshot can.
            forget("survived");

            publishRounds("survived", 25);
            second.hazelcast().getLifecycleService().terminate();
            publishRounds("survived", 25);

            soon().ignoreExceptions()
                    .untilAsserted(() -> assertThat(tallies()).hasSize(PRODUCTS).containsOnly(75L));
            rig.awaitCaughtUp("Tallying");
            assertThat(tallies()).containsOnly(75L);
            assertThat(first.getJet().getJob("pipeline Tallying v1").getId()).isEqualTo(job.getId());
        }
        soon().until(() -> first.getCluster().getMembers().size() == 1
                && first.getPartitionService().isClusterSafe());
    }

    @Test
    void afterTheWholeClusterIsLostStateIsRebuiltAndOtherPipelinesResume() {
        // What was gone before a pipeline began is no loss of its own.
        stack.publish("restarted", sale("ale", 9));
        forget("restarted");
        stack.publish("restarted", sale("ale", 1), "not json", sale("ale", 2));
        stack.platform().broker().topics().ensureUserTopic("restarted-by-kafka", 1, false);
        String broker = stack.brokerAddress();
        stack.deploy(
                        PipelineRig.jar(Samples.Counting.class, Samples.Copying.class, Samples.KafkaCounting.class),
                        Map.of(
                                "topic",
                                "restarted",
                                "map",
                                "restarted_counts",
                                "to",
                                "restarted-copy",
                                "broker",
                                broker),
                        "")
                .ok();
        rig.deploy(
                        Samples.KafkaCopying.class,
                        Map.of("topic", "restarted", "to", "restarted-by-kafka", "broker", broker))
                .ok();
        List<String> names = List.of("Counting", "Copying", "KafkaCounting", "KafkaCopying");
        names.forEach(rig::awaitCaughtUp);
        stack.publish("cut", sale("ale", 1), sale("ale", 1));
        rig.deploy(Samples.Tallying.class, Map.of("topic", "cut")).ok();
        rig.awaitCaughtUp("Tallying");
        forget("cut");
        assertThat(rig.status("Tallying").has("problem")).isFalse();

        stack.restartMember(() -> stack.publish("restarted", sale("ale", 3)));

        soon().untilAsserted(
                        () -> assertThat(rig.status("Tallying").path("problem").asString(""))
                                .contains("may be wrong", "'cut'", "lost 2 records"));
        rig.awaitMap("restarted_counts", Map.of("ale", 3L));
        rig.awaitMap("kafka_counts", Map.of("all", 4L));
        names.forEach(rig::awaitCaughtUp);
        assertThat(names).noneMatch(name -> rig.status(name).has("problem"));
        assertThat(rig.records("restarted-copy"))
                .containsExactlyInAnyOrder("ale=" + sale("ale", 1), "ale=" + sale("ale", 2), "ale=" + sale("ale", 3));
        assertThat(rig.records("restarted-by-kafka")).hasSize(4).doesNotHaveDuplicates();
        assertThat(rig.status("Counting").path("deadLetters").asLong()).isOne();
        assertThat(stack.get("/api/dead-letters/Counting").ok()).hasSize(1);
    }

    @Test
    void aPipelineWhoseSnapshotIsDamagedStartsOver() {
        stack.publish("damaged", sale("ale", 1), sale("ale", 1));
        rig.deploy(Samples.Counting.class, Map.of("topic", "damaged", "map", "damaged_counts"))
                .ok();
        rig.awaitCaughtUp("Counting");
        HazelcastInstance member = stack.member().hazelcast();
        Job job = member.getJet().getJob("pipeline Counting v1");

        soon().until(() -> {
            if (job.getStatus() == JobStatus.RUNNING) {
                job.suspend();
            }
            for (int side = 0; side < 2; side++) {
                member.getMap("__jet.snapshot." + job.getIdString() + "." + side)
                        .clear();
            }
            return member.getJet().getJob("pipeline Counting v1").getId() != job.getId();
        });

        stack.publish("damaged", sale("ale", 1));
        rig.awaitMap("damaged_counts", Map.of("ale", 3L));
    }

    private void publishRounds(String topic, int rounds) {
        stack.publish(
                topic,
                IntStream.range(0, rounds * PRODUCTS)
                        .mapToObj(i -> sale("p" + i % PRODUCTS, 1))
                        .toArray(String[]::new));
    }

    private void forget(String topic) {
        var broker = stack.platform().broker();
        var ends = broker.topics()
                .ends(broker.topics().describe(topic).orElseThrow().topicPartitions());
        broker.topics()
                .await(broker.admin()
                        .deleteRecords(ends.entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey, end -> RecordsToDelete.beforeOffset(end.getValue()))))
                        .all());
    }

    private List<Object> tallies() {
        return rig.map("tallies").values().stream()
                .<Object>map(tally -> ((Map<?, ?>) tally).get("units"))
                .toList();
    }
}
