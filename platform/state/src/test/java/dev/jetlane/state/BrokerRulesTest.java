package dev.jetlane.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.broker.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker, set up to behave as those that users run do. */
class BrokerRulesTest {
    private static final Map<String, String> SETTINGS = Map.of(
            "create.topic.policy.class.name",
            ManagedBrokerPolicy.class.getName(),
            "log.flush.offset.checkpoint.interval.ms",
            "200");
    private static final int PORT = FreePorts.take(2);

    @TempDir
    static Path data;

    private static EmbeddedBroker server;
    private static Broker broker;

    @BeforeAll
    static void start() {
        server = EmbeddedBroker.start(data, PORT, PORT + 1, SETTINGS);
        broker = connect(server);
    }

    @AfterAll
    static void stop() {
        broker.close();
        server.close();
    }

    private static Broker connect(EmbeddedBroker to) {
        return new Broker(Map.of("bootstrap.servers", to.address()), Namespace.DEFAULT, null);
    }

    private static Map<String, String> settingsOf(String topic) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return broker
                .topics()
                .await(broker.admin().describeConfigs(List.of(resource)).all())
                .get(resource)
                .entries()
                .stream()
                .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }

    private static void send(Producer<byte[], byte[]> producer, String topic, String... values) {
        for (String value : values) {
            broker.topics()
                    .await(producer.send(new ProducerRecord<>(topic, value.getBytes(UTF_8), value.getBytes(UTF_8))));
        }
    }

    private static TopicPartition topicWith(String topic, String... values) {
        broker.topics().create(topic, 1, Topics.COMPACTED);
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of())) {
            send(producer, topic, values);
        }
        return new TopicPartition(topic, 0);
    }

    private static List<String> read(TopicPartition partition) {
        var values = new ArrayList<String>();
        Records.read(broker, partition, 0, record -> values.add(new String(record.value(), UTF_8)));
        return values;
    }

    @Test
    void compactedTopicSaysHowLongMarkersStay() {
        broker.topics().create("plain", 1, Topics.COMPACTED);
        assertThat(settingsOf("plain")).containsKey("delete.retention.ms").isEqualTo(Topics.COMPACTED);
    }

    @Test
    void onlyTheHintsThatTheBrokerRefusesAreLeftOut() {
        var small = new HashMap<>(Topics.COMPACTED);
        small.put("segment.bytes", String.valueOf(8 << 20));
        broker.topics().create("confluent-state", 1, small);
        assertThat(settingsOf("confluent-state"))
                .containsOnlyKeys("cleanup.policy", "max.message.bytes", "segment.ms", "delete.retention.ms");
        broker.topics().create("serverless-state", 1, small);
        assertThat(settingsOf("serverless-state")).containsOnlyKeys("cleanup.policy", "max.message.bytes");
        broker.topics().create("serverless-log", 1, Topics.KEPT);
        assertThat(settingsOf("serverless-log")).containsEntry("retention.ms", "-1");
    }

    @Test
    void settingThatCorrectnessRestsOnIsNeverLeftOut() {
        assertThatThrownBy(() -> broker.topics().create("uncompacted-state", 1, Topics.COMPACTED))
                .hasMessageContaining("cleanup.policy is not allowed");
        assertThat(broker.topics().describe("uncompacted-state")).isEmpty();
    }

    @Test
    void topicNeverGetsFewerReplicasThanTheBrokersDefault(@TempDir Path other) {
        int port = FreePorts.take(2);
        try (var alone = EmbeddedBroker.start(other, port, port + 1, Map.of("default.replication.factor", "3"));
                Broker client = connect(alone)) {
            assertThatThrownBy(() -> client.topics().ensureUserTopic("orders", 1, false))
                    .isInstanceOf(InvalidReplicationFactorException.class);
        }
    }

    /** An empty segment that starts further on leaves offsets for which a fetch returns nothing. */
    @Test
    void readEndsThoughTheLastOffsetsAreNeverFetched() throws IOException {
        TopicPartition partition = topicWith("_jetlane.gap", "a", "b");
        stop();
        Files.createFile(data.resolve(partition.toString()).resolve("%020d.log".formatted(4)));
        Files.delete(data.resolve(".kafka_cleanshutdown"));
        start();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> broker.topics().ends(List.of(partition)).get(partition) == 4);
        assertThat(read(partition)).containsExactly("a", "b");
        assertThat(read(partition)).containsExactly("a", "b");
    }

    @Test
    void readNeverEndsBeforeAnOpenTransactionDoes() {
        TopicPartition partition = topicWith("_jetlane.open", "a");
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of("transactional.id", "open"))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, partition.topic(), "b");
            var reading = CompletableFuture.supplyAsync(() -> read(partition));
            await().during(Duration.ofSeconds(2)).atMost(Duration.ofMinutes(1)).until(() -> !reading.isDone());
            producer.commitTransaction();
            assertThat(reading.join()).containsExactly("a", "b");
        }
    }

    /** The recovery point is the offset up to which the broker has forced a log to disk. */
    @Test
    void embeddedBrokerFlushesWhatItAcknowledged() {
        topicWith("flushed", "a", "b", "c");
        await().atMost(Duration.ofSeconds(20))
                .until(() -> Files.readAllLines(data.resolve("recovery-point-offset-checkpoint"))
                        .contains("flushed 0 3"));
    }
}
