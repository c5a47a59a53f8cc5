package dev.jetlane.views;

import static dev.jetlane.views.Rig.BROKER;
import static dev.jetlane.views.RunningView.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;

class WindowTest {
    private static final long NOON = Instant.parse("2026-01-01T12:00:00Z").toEpochMilli();

    private static Application sums(String topic) {
        return deployment -> deployment
                .window(topic)
                .from(topic, Samples.Amount.class)
                .keyedBy(Samples.Amount::id)
                .tumbling(Duration.ofSeconds(1))
                .allowedLateness(Duration.ZERO)
                .fold(
                        Samples.Sum::new,
                        Samples.Sum::add,
                        (sum, slice) -> (slice.start().toEpochMilli() - NOON) / 1000 + ":"
                                + sum.total().count())
                .to(topic + "-out");
    }

    private static Future<RecordMetadata> send(String topic, int partition, long time, String id) {
        return Rig.PRODUCER.send(Rig.record(topic, partition, NOON + time, null, Samples.amount(id, 1)));
    }

    @Test
    void lastWindowClosesOnAQuietTopicAndALateEventCorrectsIt() {
        String topic = Rig.topic(4);
        BROKER.topics().await(send(topic, 0, 100, "a"));
        BROKER.topics().await(send(topic, 1, 900, "a"));
        try (var window = RunningView.start(sums(topic))) {
            soon().until(() -> !Rig.committed(topic + "-out").isEmpty());
            window.wipe().start();
            BROKER.topics().await(send(topic, 2, 500, "a"));
            window.caughtUp();
            assertThat(window.reasons()).isEmpty();
            assertThat(Rig.committed(topic + "-out")).containsExactly("a=0:2", "a=0:3");
        }
    }

    @Test
    void partitionThatAnOpenTransactionHoldsUpHoldsTheWatermark() {
        String topic = Rig.topic(2);
        String other = Rig.topic(1);
        try (Producer<byte[], byte[]> slow = BROKER.producer(Map.of("transactional.id", topic));
                var window = RunningView.start(sums(topic));
                var unhindered = RunningView.start(sums(other))) {
            slow.initTransactions();
            slow.beginTransaction();
            BROKER.topics().await(slow.send(Rig.record(topic, 0, NOON + 100, null, Samples.amount("a", 1))));
            BROKER.topics().await(send(topic, 1, 900, "a"));
            window.caughtUp();
            // A window that had further to go has closed meanwhile.
            BROKER.topics().await(send(other, 0, 0, "a"));
            soon().until(() -> !Rig.committed(other + "-out").isEmpty());
            assertThat(unhindered.status().events()).isOne();

            slow.commitTransaction();
            soon().until(() -> !Rig.committed(topic + "-out").isEmpty());
            assertThat(Rig.committed(topic + "-out")).containsExactly("a=0:2");
        }
    }

    @Test
    void unevenBacklogGivesEachWindowOnceThroughRestarts() {
        String topic = Rig.topic(3);
        int seconds = 200;
        var expected = new ArrayList<String>();
        var sent = new ArrayList<Future<RecordMetadata>>();
        for (int second = 0; second < seconds; second++) {
            for (int key = 0; key < 5; key++) {
                expected.add("k%d=%d:101".formatted(key, second));
                for (int i = 0; i <= 100; i++) {
                    sent.add(send(topic, i == 0 ? 0 : 1, second * 1000L + key, "k" + key));
                }
            }
        }
        sent.forEach(BROKER.topics()::await);
        try (var window = RunningView.start(sums(topic))) {
            soon().until(() -> window.status().events() > 0);
            window.wipe().start().caughtUp();
            window.wipe().start();
            soon().until(() -> Rig.committed(topic + "-out").size() >= expected.size());
            assertThat(Rig.committed(topic + "-out")).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(window.status().deadLetters()).isZero();
        }
    }
}
