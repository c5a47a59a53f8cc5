package dev.jetlane.gateway.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.gateway.LocalStack;
import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.MessageConsumer;
import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.messaging.client.Worker;
import dev.jetlane.messaging.subscription.SubscriptionStatus;
import dev.jetlane.messaging.subscription.Subscriptions;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Subscriptions whose consumers, topics or dead letters go wrong. */
@ExtendWith(LocalStack.Shared.class)
class SubscriptionFaultsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final SubscriptionSettings SHARED =
            SubscriptionSettings.of(Mode.SHARED).from(Start.EARLIEST);

    private final LocalStack stack;
    private final Broker broker;
    private final Subscriptions subscriptions;
    private final String topic = "t" + UUID.randomUUID();
    private final String letters = "/api/dead-letters/" + topic + ".s";

    SubscriptionFaultsTest(LocalStack stack) {
        this.stack = stack;
        this.broker = stack.platform().broker();
        this.subscriptions = stack.platform().subscriptions();
    }

    @AfterEach
    void deleteSubscriptions() {
        subscriptions.status().stream()
                .filter(status -> status.topic().startsWith(topic))
                .forEach(status -> subscriptions.delete(status.topic(), status.name()));
    }

    private static ConditionFactory soon() {
        return await().atMost(PATIENCE);
    }

    private SubscriptionStatus status() {
        return subscriptions.status(topic, "s");
    }

    private void publishNumbers(int count) {
        stack.publish(topic, IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new));
    }

    /** Receives this many messages and acknowledges or fails them. */
    private List<String> consume(String from, int count, boolean succeed) {
        var values = new ArrayList<String>();
        try (MessageConsumer consumer = subscriptions.consumer(from, "s", "x")) {
            while (values.size() < count) {
                List<Message> messages = consumer.receive(count - values.size(), PATIENCE);
                assertThat(messages).isNotEmpty();
                List<String> ids = messages.stream().map(Message::id).toList();
                assertThat(succeed ? consumer.ack(ids) : consumer.nack(ids, "no"))
                        .isEmpty();
                messages.forEach(message -> values.add(message.text()));
            }
        }
        return values;
    }

    private void trim(String name, long before) {
        broker.topics()
                .await(broker.admin()
                        .deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(before)))
                        .all());
    }

    private void assertDeadLetters(String... values) {
        soon().untilAsserted(() -> {
            assertThat(stack.get(letters).ok().findValuesAsString("value")).containsExactly(values);
            assertThat(status().deadLetters()).isEqualTo(values.length);
        });
    }

    @Test
    void defaultRetriesOutlastTenMinutes() {
        subscriptions.create(topic, "s", SubscriptionSettings.DEFAULT);
        SubscriptionStatus status = status();
        long seconds = IntStream.range(0, status.maxAttempts() - 1)
                .mapToLong(retry -> Math.min(60, status.backoff().toSeconds() << retry))
                .sum();
        assertThat(seconds).isGreaterThan(600);
    }

    @Test
    void workerKeepsLogOrderThroughAFailure() {
        publishNumbers(200);
        subscriptions.create(
                topic,
                "s",
                SubscriptionSettings.of(Mode.EXCLUSIVE).from(Start.EARLIEST).withBackoff(Duration.ZERO));
        var done = new ConcurrentLinkedQueue<Long>();
        try (Worker unused = subscriptions.worker(topic, "s", "w", message -> {
            if (message.offset() % 50 == 30 && message.attempt() == 1) {
                throw new IllegalStateException("not yet");
            }
            done.add(message.offset());
        })) {
            soon().until(() -> done.size() >= 200);
        }
        assertThat(List.copyOf(done)).hasSize(200).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void stuckWorkerGivesBackWhatItFetchedAheadAtNoCost() {
        publishNumbers(100);
        subscriptions.create(topic, "s", SHARED.withMaxAttempts(1));
        var stuck = new CountDownLatch(1);
        var free = new CountDownLatch(1);
        try (Worker unused = subscriptions.worker(topic, "s", "w", message -> {
            if (message.offset() == 50) {
                stuck.countDown();
                free.await();
            }
        })) {
            try {
                soon().until(() -> stuck.getCount() == 0);
                assertThat(consume(topic, 49, true)).doesNotContain("50");
            } finally {
                free.countDown();
            }
        }
        assertDeadLetters();
    }

    @Test
    void deadLetterCountFollowsTheListThroughExpiryDiscardAndDeletion() {
        publishNumbers(5);
        subscriptions.create(topic, "s", SHARED.withMaxAttempts(1));
        String letterTopic = "jetlane.dead-letters." + topic + ".s";
        consume(topic, 3, false);
        assertDeadLetters("0", "1", "2");
        trim(letterTopic, 1);
        assertDeadLetters("1", "2");

        stack.call("DELETE", letters, "", "Authorization", "Bearer " + LocalStack.DATA_TOKEN)
                .problem(403);
        assertThat(stack.call("DELETE", letters, "").ok().path("discarded").asInt())
                .isEqualTo(2);
        assertDeadLetters();
        consume(topic, 2, false);
        assertThat(stack.call("POST", letters + "/replay", "")
                        .ok()
                        .path("replayed")
                        .asInt())
                .isEqualTo(2);
        assertThat(consume(topic, 2, false)).containsExactly("3", "4");
        assertDeadLetters("3", "4");

        broker.topics().delete(List.of(letterTopic));
        assertDeadLetters();
        stack.publish(topic, "new");
        consume(topic, 1, false);
        assertDeadLetters("new");
        assertThat(status().missed()).isZero();
    }

    @Test
    void statusShowsWhatRetentionTookWhileNobodyConsumed() {
        publishNumbers(30_000);
        subscriptions.create(topic, "s", SHARED);
        assertThat(status().backlog()).isEqualTo(30_000);
        trim(topic, 30_000);
        SubscriptionStatus status = soon().until(this::status, now -> now.missed() > 0);
        assertThat(status.missed() + status.backlog()).isEqualTo(30_000);
    }

    /** Each number is a record's value and its timestamp. */
    private void makeTopic(String name, long... numbers) {
        broker.topics().delete(List.of(name));
        soon().until(() -> broker.topics().create(name, 1, Map.of("retention.ms", "-1")));
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of())) {
            for (long number : numbers) {
                broker.topics()
                        .await(producer.send(new ProducerRecord<>(
                                name, 0, number, null, Long.toString(number).getBytes(UTF_8))));
            }
        }
    }

    @Test
    void positionIsKeptInACopyDroppedInANewTopicAndAskedForInAShiftedCopy() {
        String copied = topic + "-copied";
        String remade = topic + "-remade";
        for (String name : List.of(copied, remade, topic)) {
            makeTopic(name, 1, 2, 3);
            subscriptions.create(name, "s", SHARED.from(Start.LATEST));
            subscriptions.status(name, "s");
        }
        stack.restartMember(() -> {
            makeTopic(copied, 1, 2, 3, 4);
            makeTopic(remade, 5, 6, 7, 8);
            makeTopic(topic, 2, 3, 4, 5);
        });
        assertThat(soon().until(this::status, now -> now.problem() != null).running())
                .isFalse();
        assertThat(stack.call("POST", "/api/topics/" + topic + "/subscriptions/s/receive?consumer=x", "")
                        .problem(409))
                .contains("subscriptions rewind");
        subscriptions.rewind(topic, "s", Start.EARLIEST);
        assertThat(consume(topic, 1, true)).containsExactly("2");
        assertThat(consume(copied, 1, true)).containsExactly("4");
        assertThat(consume(remade, 4, true)).containsExactly("5", "6", "7", "8");
    }
}
