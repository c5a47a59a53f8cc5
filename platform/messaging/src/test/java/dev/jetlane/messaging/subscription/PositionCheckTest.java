package dev.jetlane.messaging.subscription;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.broker.FreePorts;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PositionCheckTest {
    private static final int PORT = FreePorts.take(2);
    private static final Map<Integer, Long> AFTER_THREE = Map.of(0, 3L);

    @TempDir
    static Path data;

    private static EmbeddedBroker server;
    private static Broker broker;

    @BeforeAll
    static void start() {
        server = EmbeddedBroker.start(data, PORT, PORT + 1, Map.of());
        broker = new Broker(Map.of("bootstrap.servers", server.address()), Namespace.DEFAULT, null);
    }

    @AfterAll
    static void stop() {
        broker.close();
        server.close();
    }

    /** Each number is a record's value and its timestamp. */
    private static TopicInfo publish(String topic, long... numbers) {
        TopicInfo made = broker.topics().ensureUserTopic(topic, 1, false);
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of())) {
            for (long number : numbers) {
                broker.topics()
                        .await(producer.send(new ProducerRecord<>(
                                topic, 0, number, null, String.valueOf(number).getBytes(UTF_8))));
            }
        }
        return made;
    }

    private static Landmarks landmarksOf(TopicInfo topic) {
        return ((Resumption.Continues) PositionCheck.of(broker, topic, topic.id(), AFTER_THREE, Landmarks.NONE))
                .landmarks();
    }

    private static void assertCuts(Resumption resumption, Map<Integer, Long> cuts) {
        assertThat(resumption)
                .isInstanceOfSatisfying(
                        Resumption.Continues.class,
                        continues -> assertThat(continues.cuts()).isEqualTo(cuts));
    }

    @Test
    void recordsTellACopyFromANewTopic() {
        TopicInfo original = publish("original", 1, 2, 3);
        Landmarks landmarks = landmarksOf(original);
        assertCuts(
                PositionCheck.of(broker, publish("copy", 1, 2, 3, 4), original.id(), AFTER_THREE, landmarks), Map.of());
        assertThat(PositionCheck.of(broker, publish("shifted", 2, 3, 4, 5), original.id(), AFTER_THREE, landmarks))
                .isEqualTo(new Resumption.Undecided());
        assertThat(PositionCheck.of(broker, publish("longer", 7, 8, 9, 10), original.id(), AFTER_THREE, landmarks))
                .isEqualTo(new Resumption.StartsOver());
        assertThat(PositionCheck.of(broker, publish("shorter", 7), original.id(), AFTER_THREE, landmarks))
                .isEqualTo(new Resumption.StartsOver());
    }

    @Test
    void topicThatGetsAnIdKeepsItsPositionUnlessItsRecordsDiffer() {
        TopicInfo topic = publish("old", 1, 2, 3);
        String none = Uuid.ZERO_UUID.toString();
        assertCuts(PositionCheck.of(broker, topic, none, AFTER_THREE, Landmarks.NONE), Map.of());
        assertCuts(PositionCheck.of(broker, topic, none, AFTER_THREE, landmarksOf(topic)), Map.of());
        assertThat(PositionCheck.of(broker, publish("new", 7, 8, 9), none, AFTER_THREE, landmarksOf(topic)))
                .isEqualTo(new Resumption.StartsOver());
    }

    @Test
    void lostTailIsFoundThoughNewRecordsHaveTakenItsOffsets() throws IOException {
        TopicInfo topic = publish("cut", 1);
        Path segment = data.resolve("cut-0").resolve("%020d.log".formatted(0));
        long flushed = Files.size(segment);
        publish("cut", 2, 3);
        Landmarks landmarks = landmarksOf(topic);
        TopicInfo intact = publish("intact", 1, 2, 3);
        Landmarks ofIntact = landmarksOf(intact);
        stop();
        try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
            file.truncate(flushed);
        }
        Files.delete(data.resolve(".kafka_cleanshutdown"));
        Files.delete(data.resolve("recovery-point-offset-checkpoint"));
        start();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> broker.topics().writtenEnd(new TopicPartition("cut", 0)) == 1);
        assertCuts(PositionCheck.of(broker, topic, topic.id(), AFTER_THREE, Landmarks.NONE), Map.of(0, 1L));
        publish("cut", 4, 5, 6);
        assertCuts(PositionCheck.of(broker, topic, topic.id(), AFTER_THREE, landmarks), Map.of(0, 1L));
        assertCuts(PositionCheck.of(broker, intact, intact.id(), AFTER_THREE, ofIntact), Map.of());
    }
}
