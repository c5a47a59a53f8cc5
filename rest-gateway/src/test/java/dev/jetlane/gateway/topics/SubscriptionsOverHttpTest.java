package dev.jetlane.gateway.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.gateway.LocalStack;
import dev.jetlane.messaging.Event;
import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.client.Worker;
import dev.jetlane.messaging.subscription.Subscriptions;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(LocalStack.Shared.class)
class SubscriptionsOverHttpTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final LocalStack stack;
    private final Subscriptions subscriptions;
    private final String topic = "t" + UUID.randomUUID();

    SubscriptionsOverHttpTest(LocalStack stack) {
        this.stack = stack;
        this.subscriptions = stack.platform().subscriptions();
    }

    @AfterEach
    void deleteSubscriptions() {
        subscriptions.status().stream()
                .filter(status -> status.topic().equals(topic))
                .forEach(status -> subscriptions.delete(topic, status.name()));
    }

    private LocalStack.Answer call(String method, String path, String body) {
        return stack.call(
                method,
                "/api/topics/" + topic + "/subscriptions/" + path,
                body,
                "Authorization",
                "Bearer " + LocalStack.DATA_TOKEN);
    }

    private void subscribe(String name, String settings) {
        assertThat(call("PUT", name, settings.replace('\'', '"')).status()).isEqualTo(201);
    }

    /** Collects until there are this many. */
    private List<JsonNode> receive(String name, String consumer, int count) {
        var messages = new ArrayList<JsonNode>();
        while (messages.size() < count) {
            JsonNode batch = call(
                            "POST",
                            name + "/receive?wait=30&consumer=%s&max=%d".formatted(consumer, count - messages.size()),
                            "")
                    .ok();
            assertThat(batch).isNotEmpty();
            batch.forEach(messages::add);
        }
        return messages;
    }

    private JsonNode receiveNow(String name, String consumer) {
        return call("POST", name + "/receive?wait=0&consumer=" + consumer, "").ok();
    }

    private JsonNode settle(String name, String outcome, List<JsonNode> messages) {
        String ids =
                messages.stream().map(message -> message.path("id").toString()).collect(Collectors.joining(","));
        return call("POST", name + "/" + outcome, "{\"ids\":[" + ids + "]}").ok();
    }

    private static List<String> values(List<JsonNode> messages) {
        return messages.stream()
                .map(message -> message.path("value").asString())
                .toList();
    }

    @Test
    void exclusiveRefusesASecondConsumer() {
        subscribe("s", "{'mode':'exclusive'}");
        receiveNow("s", "first");
        assertThat(call("POST", "s/receive?consumer=second", "").problem(409)).contains("'first'");
        assertThat(call("DELETE", "s/consumers/first", "").status()).isEqualTo(204);
        receiveNow("s", "second");
    }

    @Test
    void failoverConsumerTakesOverInOrderAndLosesNoAttempt() {
        subscribe("s", "{'mode':'failover'}");
        stack.publish(topic, "a", "b", "c", "d");
        settle("s", "ack", receive("s", "active", 3).subList(0, 1));
        assertThat(receiveNow("s", "standby")).isEmpty();
        assertThat(call("GET", "s", "").ok().path("consumers").findValuesAsString("active"))
                .containsExactly("true", "false");

        call("DELETE", "s/consumers/active", "");
        List<JsonNode> rest = receive("s", "standby", 3);
        assertThat(values(rest)).containsExactly("b", "c", "d");
        assertThat(rest).allMatch(message -> message.path("attempt").asInt() == 1);
    }

    @Test
    void eachSubscriptionGetsEverythingFromItsOwnStart() {
        stack.publish(topic, "old");
        Instant between = Instant.now().plusMillis(1);
        subscribe("one", "{}");
        subscribe("two", "{'mode':'shared'}");
        stack.publish(topic, "a", "b");
        settle("one", "ack", receive("one", "x", 1));
        call("DELETE", "one/consumers/x", "");
        stack.publish(topic, "c");

        assertThat(values(receive("one", "y", 2))).containsExactly("b", "c");
        assertThat(values(receive("two", "x", 3))).containsExactly("a", "b", "c");
        subscribe("all", "{'from':'earliest'}");
        assertThat(values(receive("all", "x", 4))).containsExactly("old", "a", "b", "c");
        subscriptions.rewind(topic, "all", new Start(between));
        assertThat(values(receive("all", "x", 3))).containsExactly("a", "b", "c");
    }

    @Test
    void leasesAndAttemptsOutliveTheClusterAndEndInAReplayableDeadLetter() {
        subscribe("s", "{'mode':'key_shared','maxAttempts':2,'backoff':'PT0S'}");
        stack.call("POST", "/api/topics/" + topic + "?key=k", "{\"k\":\"a\",\"n\":1}\n{\"k\":\"a\",\"n\":2}")
                .ok();
        settle("s", "nack", receive("s", "x", 1));
        List<JsonNode> last = receive("s", "x", 1);

        stack.restartMember(() -> {});
        await().atMost(PATIENCE).until(() -> subscriptions.status(topic, "s").running());
        assertThat(receiveNow("s", "y")).isEmpty();
        assertThat(call("GET", "s", "").ok().at("/blocking/0/attempt").asInt()).isEqualTo(2);
        assertThat(settle("s", "nack", last).path("accepted").asInt()).isOne();
        List<JsonNode> second = receive("s", "y", 1);
        assertThat(second.get(0).at("/value/n").asInt()).isEqualTo(2);
        settle("s", "ack", second);

        String letters = "/api/dead-letters/" + topic + ".s";
        assertThat(stack.get(letters).ok().findValuesAsString("reason"))
                .singleElement()
                .asString()
                .contains("2 attempts");
        assertThat(stack.call("POST", letters + "/replay", "")
                        .ok()
                        .path("replayed")
                        .asInt())
                .isOne();
        assertThat(stack.call("POST", letters + "/replay", "")
                        .ok()
                        .path("replayed")
                        .asInt())
                .isZero();
        assertThat(receive("s", "y", 1).get(0).at("/value/n").asInt()).isOne();
        assertThat(stack.get(letters).ok()).isEmpty();
    }

    @Test
    void messageComesAgainWhenItsLeaseEndsButAWorkerKeepsItsLeasesAlive() {
        subscribe("s", "{'mode':'shared','lease':'PT2S'}");
        stack.publish(topic, "a");
        List<JsonNode> first = receive("s", "silent", 1);
        var handling = new CompletableFuture<Message>();
        var finish = new CountDownLatch(1);
        try (Worker unused = subscriptions.worker(topic, "s", "slow", message -> {
            handling.complete(message);
            finish.await();
        })) {
            assertThat(handling.join().attempt()).isEqualTo(2);
            assertThat(settle("s", "ack", first).path("stale")).hasSize(1);
            assertThat(subscriptions.consumer(topic, "s", "other").receive(1, Duration.ofSeconds(3)))
                    .isEmpty();
            finish.countDown();
        }
        assertThat(subscriptions.status(topic, "s").backlog()).isZero();
    }

    @Test
    void failingKeyWithMoreRecordsThanFitInMemoryHoldsBackNoOther() {
        stack.call("PUT", "/api/topics/" + topic, "{\"partitions\":1}");
        subscribe("s", "{'mode':'key_shared','backoff':'PT1H'}");
        stack.platform()
                .publisher()
                .publish(
                        topic,
                        IntStream.rangeClosed(0, 50_000)
                                .mapToObj(i -> Event.ofText(i < 50_000 ? "hot" : "other", String.valueOf(i)))
                                .toList());
        List<JsonNode> head = receive("s", "x", 1);
        settle("s", "nack", head);
        assertThat(values(receive("s", "x", 1))).containsExactly("50000");

        call("PUT", "s", "{\"backoff\":\"PT0S\"}").ok();
        var seen = new ConcurrentLinkedQueue<String>();
        try (Worker unused = subscriptions.worker(topic, "s", "all", message -> seen.add(message.text()))) {
            await().atMost(PATIENCE).until(() -> seen.size() >= 50_000);
        }
        assertThat(List.copyOf(seen))
                .isEqualTo(IntStream.range(0, 50_000).mapToObj(String::valueOf).toList());
    }

    @Test
    void lagShowsAsAConsumerGroupUntilTheSubscriptionIsDeleted() {
        subscribe("s", "{}");
        stack.publish(topic, "a", "b", "c");
        settle("s", "ack", receive("s", "x", 2));
        Broker broker = stack.platform().broker();
        Callable<Optional<Long>> committed = () -> Optional.ofNullable(broker.topics()
                        .await(broker.admin()
                                .listConsumerGroupOffsets("jetlane.subscription." + topic + ".s")
                                .partitionsToOffsetAndMetadata())
                        .get(new TopicPartition(topic, 0)))
                .map(OffsetAndMetadata::offset);
        await().atMost(PATIENCE).until(committed, Optional.of(2L)::equals);

        call("DELETE", "s", "").problem(403);
        subscriptions.delete(topic, "s");
        call("POST", "s/receive?consumer=x", "").problem(404);
        await().atMost(PATIENCE).until(committed, Optional::isEmpty);
    }

    @Test
    void followsNewPartitionsAndCountsWhatRetentionTook() {
        stack.publish(topic, "gone", "kept");
        Broker broker = stack.platform().broker();
        subscribe("s", "{'from':'earliest'}");
        settle("s", "nack", receive("s", "x", 1));
        broker.topics()
                .await(broker.admin()
                        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(1)))
                        .all());
        stack.call("PUT", "/api/topics/" + topic, "{\"partitions\":5}").ok();
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of())) {
            broker.topics().await(producer.send(new ProducerRecord<>(topic, 4, null, new byte[] {(byte) 0xff})));
        }
        await().atMost(PATIENCE).until(() -> subscriptions.status(topic, "s").missed() == 1);
        assertThat(receive("s", "x", 2))
                .map(message -> message.path("valueBase64")
                        .asString(message.path("value").asString()))
                .containsExactlyInAnyOrder("kept", "/w==");
    }

    @Test
    void badCallsAreRefusedWithTheCause() {
        assertThat(call("PUT", "s", "{\"mode\":\"round_robin\"}").problem(400)).contains("key_shared");
        assertThat(call("PUT", "s", "{\"from\":\"2026-01-01T00:00\"}").problem(400))
                .contains("zone");
        call("PUT", "a.b", "").problem(400);
        call("POST", "s/ack", "{\"ids\":[]}").problem(404);
        subscribe("s", "{'mode':'shared','from':1767225600000}");
        assertThat(call("PUT", "s", "{\"mode\":\"failover\"}").problem(409)).contains("is shared");
        call("POST", "s/receive", "").problem(400);
        call("POST", "s/receive?consumer=x&max=0", "").problem(400);
        call("POST", "s/ack", "{}").problem(400);
        call("POST", "s/exchange", "\u0001junk").problem(400);
    }
}
