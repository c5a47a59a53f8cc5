package dev.jetlane.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jetlane.binding.RecordCodec;
import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.refusal.Refused;
import dev.jetlane.refusal.Refused.Reason;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Records;
import dev.jetlane.state.Secret;
import dev.jetlane.state.Signer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
class PublisherTest {
    private final Broker broker;
    private final Publisher publisher;
    private final String topic = "t" + UUID.randomUUID();

    PublisherTest(EmbeddedBroker server) {
        broker = connect(server.address());
        publisher = new Publisher(broker);
    }

    private static Broker connect(String address) {
        return new Broker(Map.of("bootstrap.servers", address), Namespace.DEFAULT, new Secret("s".repeat(40)));
    }

    @AfterEach
    void close() {
        publisher.close();
        broker.close();
    }

    private static List<Event> events(String... values) {
        return Stream.of(values).map(value -> Event.ofText(null, value)).toList();
    }

    private List<String> stored() {
        var values = new ArrayList<String>();
        Records.read(broker, new TopicPartition(topic, 0), 0, record -> values.add(new String(record.value(), UTF_8)));
        return values;
    }

    private static void assertRefused(Reason reason, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        Refused.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }

    @Test
    void missingTopicIsMadeAndEventsWithNoKeyStayInOrder() {
        assertThat(publisher.publish(topic, events("a", "b")).position()).hasToString(topic + ":0@1");
        assertThat(publisher.publishAsync(topic, events("c")).join().position()).hasToString(topic + ":0@2");
        assertThat(stored()).containsExactly("a", "b", "c");
        assertThat(new UserTopics(broker).summary(topic).partitions()).isEqualTo(4);
    }

    @Test
    void positionNamesTheLastOffsetOfEachPartition() {
        List<Event> keyed = IntStream.range(0, 100)
                .mapToObj(i -> Event.ofText("k" + i, "v"))
                .toList();
        Map<Integer, Long> last = publisher.publish(topic, keyed).position().lastOffsets();
        assertThat(last).hasSize(4);
        assertThat(last.values().stream().mapToLong(offset -> offset + 1).sum()).isEqualTo(100);
    }

    @Test
    void internalAndDeadLetterTopicsAreRefused() {
        for (String name : List.of("_jetlane.control", "__consumer_offsets", "staging.dead-letters.orders")) {
            assertRefused(Reason.FORBIDDEN, () -> publisher.publish(name, events("a")));
        }
    }

    @Test
    void compactedTopicRefusesAnEventWithNoKey() {
        new UserTopics(broker).create(topic, new TopicSettings(1, null, true));
        assertRefused(Reason.INVALID, () -> publisher.publish(topic, events("a")));
        assertRefused(Reason.INVALID, () -> publisher.publish(topic, events("a"), "key"));
        publisher.publish(topic, List.of(Event.ofText("k", "b")), "key");
        assertThat(stored()).containsExactly("b");
    }

    @Test
    void publishersThatRaceWithTheSameKeysPublishEachOnce() {
        var expected = IntStream.range(0, 12).mapToObj(i -> "e" + i).toList();
        Function<Publisher, List<Receipt>> publishAll = through -> expected.stream()
                .map(value -> through.publish(topic, events(value), value))
                .toList();
        publisher.publish(topic, events("first"), "first");
        try (var rival = new Publisher(broker)) {
            var theirs = CompletableFuture.supplyAsync(() -> publishAll.apply(rival));
            assertThat(publishAll.apply(publisher)).isEqualTo(theirs.join());
        }
        assertThat(stored().stream().skip(1)).containsExactlyElementsOf(expected);
        assertRefused(Reason.CONFLICT, () -> publisher.publish(topic, events("other"), "e1"));
    }

    @Test
    void keyIsRememberedBehindAnyNumberOfLaterOnes() {
        Receipt receipt = publisher.publish(topic, events("a"), "key");
        String receipts = "_jetlane.publish-receipts";
        int slot = IdempotentPublish.of(topic, "key", events("a")).slot();
        Signer signer = broker.signer(receipts);
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of())) {
            IntStream.range(0, 30_000)
                    .mapToObj(i -> producer.send(
                            signer.sign(slot, (topic + ":" + i).getBytes(UTF_8), "1 0 t:0@0".getBytes(UTF_8))))
                    .toList()
                    .forEach(broker.topics()::await);
        }
        try (var later = new Publisher(broker)) {
            assertThat(later.publish(topic, events("a"), "key")).isEqualTo(receipt);
            assertThat(later.publish(topic, events("a"), "key")).isEqualTo(receipt);
        }
        assertThat(stored()).containsExactly("a");
    }

    @Test
    void newTopicKeepsEverythingUntilARetentionIsStated() {
        var topics = new UserTopics(broker);
        publisher.publish(topic, events("a"));
        assertThat(topics.summary(topic).retention()).isNull();
        topics.change(topic, new TopicSettings(null, Duration.ofDays(2), null));
        await().until(() -> Duration.ofDays(2).equals(topics.summary(topic).retention()));
    }

    @Test
    void endingCompactionDoesNotBringTheBrokersRetentionIntoForce() {
        var topics = new UserTopics(broker);
        broker.topics().create(topic, 1, Map.of("cleanup.policy", "compact"));
        topics.change(topic, new TopicSettings(null, null, false));
        assertThat(await().until(() -> topics.summary(topic), summary -> !summary.compact())
                        .retention())
                .isNull();
    }

    @Test
    void commitMarkersAreNotCountedAsRecords() {
        var topics = new UserTopics(broker);
        for (int published = 1; published <= 3; published++) {
            publisher.publish(topic, events("a"), "key" + published);
            assertThat(stored()).hasSize(published);
            assertThat(topics.summary(topic))
                    .extracting(TopicSummary::records, TopicSummary::recordsExact)
                    .containsExactly((long) published, true);
        }
    }

    @Test
    void retryAfterACrashAbortsWhatTheCrashLeftOpen() {
        new UserTopics(broker).ensure(topic);
        int slot = IdempotentPublish.of(topic, "key", events("a")).slot();
        Producer<byte[], byte[]> crashed = broker.producer(Map.of("transactional.id", "jetlane.publish." + slot));
        crashed.initTransactions();
        crashed.beginTransaction();
        PendingPublish.await(
                PendingPublish.start(crashed, topic, PendingPublish.records(RecordCodec.PLAIN, topic, events("a"))));
        crashed.close(Duration.ZERO);

        publisher.publish(topic, events("a"), "key");
        assertThat(stored()).containsExactly("a");
    }

    @Test
    void outageIsRefusedClearlyAndKeysOutliveARestart(@TempDir Path data) {
        EmbeddedBroker server = EmbeddedBroker.start(data);
        String address = server.address();
        try (Broker own = connect(address);
                var before = new Publisher(own);
                var after = new Publisher(own)) {
            Receipt receipt;
            try (server) {
                receipt = before.publish(topic, events("a"), "key");
            }
            assertThatThrownBy(() -> after.publish(topic, events("b"))).hasMessageEndingWith("Nothing was published.");

            int port = Integer.parseInt(address.split(":")[1]);
            try (EmbeddedBroker unused = EmbeddedBroker.start(data, port, freePort(), Map.of())) {
                await().atMost(Duration.ofMinutes(1))
                        .ignoreException(Refused.class)
                        .until(() -> after.publish(topic, events("a"), "key"), receipt::equals);
            }
        }
    }

    private static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
