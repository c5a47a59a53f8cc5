package dev.jetlane.views;

import static dev.jetlane.views.Rig.BROKER;
import static dev.jetlane.views.Rig.put;
import static dev.jetlane.views.RunningView.soon;
import static dev.jetlane.views.Samples.amount;
import static dev.jetlane.views.Samples.total;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.View;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Records;
import dev.jetlane.state.ShardLog;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class DurabilityTest {
    private static void sendRounds(String topic, int rounds) {
        IntStream.range(0, rounds * 50)
                .mapToObj(i -> Rig.send(topic, i % 3, null, amount("k" + i % 50, 2)))
                .toList()
                .forEach(BROKER.topics()::await);
    }

    private static void assertRounds(RunningView view, int rounds) {
        assertThat(view.caughtUp().rows()).isEqualTo(50);
        assertThat(IntStream.range(0, 50).mapToObj(i -> view.row("k" + i))).containsOnly(total(rounds, 2L * rounds));
    }

    @Test
    void everyEventCountsOnceThroughRestartsInMidFlow() {
        String topic = Rig.topic(3);
        try (var view = RunningView.start(Samples.totals(topic))) {
            for (int restart = 0; restart < 4; restart++) {
                sendRounds(topic, 200);
                view.wipe();
                assertThatThrownBy(() -> view.views.rows(view.id).get("k1")).isInstanceOf(ViewRestoring.class);
                view.start();
            }
            assertRounds(view, 800);
        }
    }

    @Test
    void secondOwnerFencesTheFirst() {
        String topic = Rig.topic(3);
        try (var first = RunningView.start(Samples.totals(topic));
                var second = new RunningView(first.spec)) {
            sendRounds(topic, 20);
            first.caughtUp();
            new Board(Rig.MEMBERS.get(0), first.id).clear();
            second.start();
            sendRounds(topic, 20);
            assertThatThrownBy(first.job::join).matches(ShardLog::isFenced);
            assertRounds(second, 40);
        }
    }

    @Test
    void afterAMemberIsLostRowsAreServedButNoneIsCalledMissingUntilTheRestore() {
        String topic = Rig.topic(3);
        HazelcastInstance third = Rig.join();
        try (var view = RunningView.start(Samples.totals(topic))) {
            sendRounds(topic, 10);
            assertRounds(view, 10);
            assertThat(view.row("unknown")).isNull();
            soon().until(() -> third.getPartitionService().isClusterSafe());

            // A row that was announced, and perhaps read, but that no backup holds.
            var lastWrite = new RowBatch();
            lastWrite
                    .rows()
                    .put(
                            "k0",
                            Row.of(
                                    ByteBuffer.wrap("{}".getBytes(UTF_8)),
                                    view.rows.get("k0").stamp() + 1));
            new Board(third, view.id)
                    .announce(
                            view.views.prepare(view.id, view.spec).orElseThrow().shardOf("k0"), lastWrite);
            Rig.MEMBERS.remove(third);
            third.getLifecycleService().terminate();
            soon().until(() -> Rig.MEMBERS.get(0).getCluster().getMembers().size() == 2);

            assertThat(view.row("k1")).isEqualTo(total(10, 20));
            assertThat(view.row("k0")).isEqualTo("{}");
            assertThatThrownBy(() -> view.row("unknown")).isInstanceOf(ViewRestoring.class);
            view.close();
            view.start();
            soon().ignoreException(ViewRestoring.class).until(() -> view.row("unknown") == null);
            assertRounds(view, 10);
        }
    }

    @Test
    void foldThatThrowsHalfWayLeavesNoTraceAndItsReplayCountsOnce() {
        String topic = Rig.topic(2);
        for (int amount : new int[] {1, 2, -100, 4, -200, 8}) {
            put(topic, 0, null, amount("a", amount));
            put(topic, 1, null, amount("a", amount));
        }
        try (var view = RunningView.start(Samples.totals(topic))) {
            assertThat(view.caughtUp().deadLetters()).isEqualTo(4);
            assertThat(view.row("a")).isEqualTo(total(8, 30));
            assertThat(view.reasons()).hasSize(4).allMatch(reason -> reason.contains("negative"));

            Samples.PICKY.set(false);
            assertThat(view.views.replay(view.id)).isEqualTo(4);
            assertThat(view.views.replay(view.id)).isZero();
            assertThat(view.caughtUp().deadLetters()).isZero();
            assertThat(view.row("a")).isEqualTo(total(12, -570));
        } finally {
            Samples.PICKY.set(true);
        }
    }

    @Test
    void deadLettersKeepTheOrderOfTheLogWhateverTheirCause() {
        String topic = Rig.topic(1);
        for (int i = 0; i < 40; i++) {
            put(topic, 0, null, i % 3 == 0 ? "{broken" : amount("a", i % 3 == 1 ? -1 : 1));
        }
        try (var view = RunningView.start(Samples.totals(topic))) {
            view.caughtUp();

            assertThat(view.views.deadLetters(view.id, 100))
                    .extracting(DeadLetter::offset)
                    .hasSize(27)
                    .isSorted();
            assertThat(view.row("a")).isEqualTo(total(13, 13));
        }
    }

    @Test
    void forgedAndRepeatedRecordsInOurTopicsChangeNothing() {
        String topic = Rig.topic(3);
        try (var view = RunningView.start(Samples.totals(topic))) {
            sendRounds(topic, 1);
            view.caughtUp();
            var copies = new ArrayList<ProducerRecord<byte[], byte[]>>();
            String state = view.id.stateTopic(Namespace.DEFAULT);
            for (TopicPartition partition :
                    BROKER.topics().describe(state).orElseThrow().topicPartitions()) {
                Records.read(
                        BROKER,
                        partition,
                        0,
                        old -> copies.add(
                                new ProducerRecord<>(state, old.partition(), old.key(), old.value(), old.headers())));
                put(view.id.forwardTopic(Namespace.DEFAULT), partition.partition(), "f", "junk");
            }
            sendRounds(topic, 1);
            view.caughtUp();
            view.wipe();
            copies.forEach(copy -> BROKER.topics().await(Rig.PRODUCER.send(copy)));
            for (int partition = 0; partition < 3; partition++) {
                put(state, partition, "c", "junk");
                put(state, partition, "rk1", null);
            }
            assertRounds(view.start(), 2);
        }
    }

    @Test
    void newVersionGoesOnFromTheRowsThatItCarriesOver() {
        String topic = Rig.topic(3);
        try (var old = RunningView.start(Samples.totals(topic));
                var fresh = new RunningView(RunningView.declared(Samples.totals(topic, "v2")))) {
            sendRounds(topic, 100);
            soon().until(() -> old.status().events() > 0);
            old.close();
            fresh.views.carryOver(old.id, fresh.id, (ViewSpec<?, ?>) fresh.spec);
            sendRounds(topic, 5);
            assertRounds(fresh.start(), 105);

            old.views.drop(old.id);
            soon().until(() -> BROKER.topics()
                    .describe(old.id.stateTopic(Namespace.DEFAULT))
                    .isEmpty());
            assertThat(old.rows.map().size()).isZero();
        }
    }

    @Test
    void expiredRowLeavesTheMapForGood() {
        String topic = Rig.topic(1);
        put(topic, 0, null, amount("a", 1));
        try (var view = RunningView.start(deployment -> deployment
                .view(View.named(topic, Samples.Amount.class))
                .from(topic, Samples.Amount.class)
                .keyedBy(Samples.Amount::id)
                .expireAfter(Duration.ofMillis(300))
                .latest())) {
            assertThat(view.caughtUp().events()).isEqualTo(1);
            soon().until(() -> view.status().rows() == 0);
            assertThat(view.row("a")).isNull();
            assertThat(view.wipe().start().row("a")).isNull();
        }
    }
}
