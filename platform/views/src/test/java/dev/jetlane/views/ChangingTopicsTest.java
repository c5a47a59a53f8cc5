package dev.jetlane.views;

import static dev.jetlane.views.Rig.BROKER;
import static dev.jetlane.views.Rig.put;
import static dev.jetlane.views.RunningView.soon;
import static dev.jetlane.views.Samples.amount;
import static dev.jetlane.views.Samples.total;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.core.JobStatus;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ChangingTopicsTest {
    @Test
    void viewWaitsForItsTopicAndReadsPartitionsThatAreAddedLater() {
        String topic = Rig.name();
        try (var view = RunningView.start(Samples.totals(topic))) {
            assertThat(view.row("a")).isNull();
            BROKER.topics().create(topic, 2, Map.of());
            put(topic, 1, null, amount("a", 1));
            view.start().caughtUp();

            BROKER.topics()
                    .await(BROKER.admin()
                            .createPartitions(Map.of(topic, NewPartitions.increaseTo(5)))
                            .all());
            soon().until(() -> BROKER.topics().describe(topic).orElseThrow().partitions() == 5);
            for (int partition = 0; partition < 5; partition++) {
                put(topic, partition, null, amount("a", 1));
            }
            view.close();
            view.start().caughtUp();
            assertThat(view.row("a")).isEqualTo(total(6, 6));
        }
    }

    @Test
    void topicThatIsMadeAgainIsReadOnceFromItsStart() {
        String topic = Rig.topic(1);
        try (var view = RunningView.start(Samples.totals(topic))) {
            put(topic, 0, null, amount("a", 1));
            view.caughtUp();
            BROKER.topics().delete(List.of(topic));
            soon().until(() -> BROKER.topics().create(topic, 1, Map.of()));
            try (Producer<byte[], byte[]> fresh = BROKER.producer(Map.of())) {
                for (int i = 0; i < 3; i++) {
                    BROKER.topics().await(fresh.send(Rig.record(topic, 0, null, null, amount("a", 10))));
                }
            }
            soon().until(() -> view.job.getStatus() == JobStatus.FAILED);
            view.start().caughtUp();
            assertThat(view.row("a")).isEqualTo(total(4, 31));

            BROKER.topics().delete(List.of(topic));
            soon().until(() -> BROKER.topics().describe(topic).isEmpty());
            assertThat(view.wipe().start().row("a")).isEqualTo(total(4, 31));
        }
    }

    @Test
    void rowsOutliveTheirEventsAndUnreadOnesAreReportedAsMissed() {
        String topic = Rig.topic(1);
        try (var view = RunningView.start(Samples.totals(topic))) {
            put(topic, 0, null, amount("a", 1));
            view.caughtUp();
            view.wipe();
            for (int amount : new int[] {10, 100, 1000}) {
                put(topic, 0, null, amount("a", amount));
            }
            BROKER.topics()
                    .await(BROKER.admin()
                            .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
                            .all());
            assertThat(view.start().caughtUp().missed()).isEqualTo(2);
            assertThat(view.row("a")).isEqualTo(total(2, 1001));
        }
    }
}
