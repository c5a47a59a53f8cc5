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
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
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

    private static void increment(Control control) {
        control.update((state, change) ->
                change.put(COUNTS, "n", state.get(COUNTS, "n").orElse(0) + 1));
    }

    private static Broker broker(String namespace, Secret secret) {
        return new Broker(Map.of("bootstrap.servers", server.address()), new Namespace(namespace), secret);
    }
}
