package dev.jetlane.cluster.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Records;
import dev.jetlane.state.Secret;
import dev.jetlane.state.Signer;
import dev.jetlane.threads.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlTest {
    private static final Section<Integer> COUNTS = new Section<>("counts", Integer.class);
    private static final Secret SECRET = new Secret("a secret for the tests");

    private static EmbeddedBroker server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = EmbeddedBroker.start(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void writersThatRaceLoseNoUpdate() {
        try (Broker broker = broker("race", SECRET);
                Control one = Control.open(broker);
                Control two = Control.open(broker)) {
            var other = CompletableFuture.runAsync(() -> IntStream.range(0, 15).forEach(any -> increment(two)));
            IntStream.range(0, 15).forEach(any -> increment(one));
            other.join();

            assertThat(one.refresh().get(COUNTS, "n")).contains(30);
            assertThat(two.refresh().revision()).isEqualTo(31);
        }
    }

    @Test
    void forgedAndReplayedRecordsChangeNothingNowOrAfterARestart() {
        try (Broker broker = broker("forged", SECRET);
                Control control = Control.open(broker);
                var producer = broker.producer(Map.of())) {
            increment(control);
            increment(control);
            var genuine = new ArrayList<ConsumerRecord<byte[], byte[]>>();
            Records.read(broker, new TopicPartition("_forged.control", 0), 0, genuine::add);
            ConsumerRecord<byte[], byte[]> old = genuine.get(1);
            byte[] next = ControlEntry.JSON.writeValueAsBytes(
                    new ControlChange(4, Instant.now()).put(COUNTS, "n", 99).toEntry());

            Stream.of(old.value(), next, null, "junk".getBytes(UTF_8))
                    .map(value -> new ProducerRecord<>(old.topic(), 0, old.key(), value, old.headers()))
                    .forEach(record -> broker.topics().await(producer.send(record)));

            assertThat(control.refresh().get(COUNTS, "n")).contains(2);
            increment(control);
            try (Control restarted = Control.open(broker)) {
                assertThat(restarted.state().get(COUNTS, "n")).contains(3);
            }
        }
    }

    @Test
    void theWrongSecretIsRefusedAndWritesNothing() {
        try (Broker right = broker("secret", SECRET);
                Broker wrong = broker("secret", new Secret("some other long secret"));
                Control control = Control.open(right)) {
            assertThatThrownBy(() -> Control.open(wrong))
                    .isInstanceOf(Refused.class)
                    .hasMessageContaining("JETLANE_SECRET");
            assertThat(new ControlLog(right).end()).isEqualTo(control.state().revision());
        }
    }

    @Test
    void listenersHearOfOthersChangesAndARefusalWritesNothing() {
        try (Broker broker = broker("listen", SECRET);
                Control one = Control.open(broker);
                Control two = Control.open(broker)) {
            var heard = new CopyOnWriteArrayList<Long>();
            two.onChange(state -> heard.add(state.revision()));

            assertThatThrownBy(() -> one.update((state, change) -> {
                        change.put(COUNTS, "n", 5);
                        throw Refused.conflict("no");
                    }))
                    .hasMessage("no");
            increment(one);

            await().until(() -> heard.equals(List.of(1L, 2L)));
            assertThat(two.state().get(COUNTS, "n")).contains(1);
        }
    }

    @Test
    void aLongLogOfPlainChangesIsCutAndStillGivesItsState() throws InterruptedException {
        var partition = new TopicPartition("_long.control", 0);
        var released = new CountDownLatch(1);
        try (Broker broker = broker("long", SECRET);
                Control control = Control.open(broker);
                Control lagging = Control.open(broker)) {
            control.update((state, change) -> change.put(COUNTS, "gone", 1).put(COUNTS, "stays", 7));
            lagging.refresh();
            var blocked = new CountDownLatch(1);
            lagging.onChange(state -> {
                if (state.revision() > 2) {
                    blocked.countDown();
                    Waiting.until(() -> released.getCount() == 0, Duration.ofMinutes(1));
                }
            });
            increment(control);
            blocked.await();
            appendPlain(broker, control, 30_000);
            control.update((state, change) -> change.remove(COUNTS, "gone"));
            long whole = control.state().revision();
            appendPlain(broker, control, ControlCompaction.REVISIONS_KEPT);
            increment(control);

            await().until(() -> broker.topics().starts(List.of(partition)).get(partition) == whole - 1);
            released.countDown();

            try (Control restarted = Control.open(broker);
                    Broker wrong = broker("long", new Secret("some other long secret"))) {
                for (Control reader : List.of(control, lagging, restarted)) {
                    assertThat(reader.refresh().all(COUNTS)).isEqualTo(Map.of("n", 30_102, "stays", 7));
                    assertThat(reader.state().revision()).isEqualTo(whole + 101);
                }
                assertThatThrownBy(() -> Control.open(wrong)).hasMessageContaining("JETLANE_SECRET");
            }
        }
    }

    @Test
    void aWholeStateThatLostItsRaceOrIsCopiedChangesNothing() {
        try (Broker broker = broker("lost", SECRET);
                Control control = Control.open(broker)) {
            ControlState first = control.state();
            increment(control);
            ControlEntry loser = first.whole(
                    new ControlChange(2, Instant.now()).put(COUNTS, "n", 99).toEntry());
            new ControlLog(broker).append(loser);
            increment(control);
            new ControlLog(broker).append(loser);

            try (Control restarted = Control.open(broker)) {
                assertThat(restarted.state().get(COUNTS, "n")).contains(2);
            }
        }
    }

    @Test
    void aStateThatFitsNoRecordStillTakesChanges() {
        var texts = new Section<>("texts", String.class);
        var random = new Random(1);
        try (Broker broker = broker("large", SECRET);
                Control control = Control.open(broker)) {
            for (String name : List.of("a", "b", "c")) {
                byte[] noise = new byte[2 << 20];
                random.nextBytes(noise);
                control.update((state, change) ->
                        change.put(texts, name, Base64.getEncoder().encodeToString(noise)));
            }
            appendPlain(broker, control, ControlCompaction.REVISIONS_BETWEEN);
            increment(control);

            assertThat(control.state().get(COUNTS, "n")).contains(1001);
        }
    }

    /** Increments as the first release did, which never wrote a whole state. */
    private static void appendPlain(Broker broker, Control control, int count) {
        ControlState state = control.refresh();
        int before = state.get(COUNTS, "n").orElse(0);
        Signer signer = broker.signer(broker.namespace().ownTopic("control"));
        try (var producer = broker.producer(Map.of())) {
            for (int i = 1; i <= count; i++) {
                ControlEntry entry = new ControlChange(state.revision() + i, Instant.now())
                        .put(COUNTS, "n", before + i)
                        .toEntry();
                var unused = producer.send(signer.sign(
                        0,
                        Long.toString(entry.revision()).getBytes(UTF_8),
                        ControlEntry.JSON.writeValueAsBytes(entry)));
            }
        }
    }

    private static void increment(Control control) {
        control.update((state, change) ->
                change.put(COUNTS, "n", state.get(COUNTS, "n").orElse(0) + 1));
    }

    private static Broker broker(String namespace, Secret secret) {
        return new Broker(Map.of("bootstrap.servers", server.address()), new Namespace(namespace), secret);
    }
}
