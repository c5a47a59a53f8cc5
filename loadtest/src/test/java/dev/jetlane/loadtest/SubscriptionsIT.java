package dev.jetlane.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.loadtest.stack.Checkout;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import dev.jetlane.messaging.client.MessageHandler;
import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.RemoteSubscriptions;
import dev.jetlane.messaging.client.SubscriptionClient;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.messaging.client.Worker;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Subscriptions with real processes: two members, a gateway, workers and the command line. */
@Tag("long")
class SubscriptionsIT {
    private static final Duration LEASE = Duration.ofSeconds(3);

    private static Stack stack;
    private static SubscriptionClient client;

    @BeforeAll
    static void start() {
        stack = Stack.named("subscriptions").members(2).quickJvms().start();
        client = new RemoteSubscriptions(URI.create(stack.http().url()), stack.dataToken());
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    private static void publish(String topic, String keyField, IntStream numbers, IntFunction<String> event) {
        String lines = numbers.mapToObj(event).collect(Collectors.joining("\n"));
        stack.http().post("/api/topics/" + topic + "?key=" + keyField, lines).expect(200);
    }

    private static JsonNode status(String topic, String name) {
        return stack.http()
                .get("/api/topics/" + topic + "/subscriptions/" + name)
                .expect(200)
                .json();
    }

    private static void awaitStatus(String topic, String name, String what, Predicate<JsonNode> condition) {
        Wait.until(what, () -> condition.test(status(topic, name)));
    }

    @Test
    void threeDeliveryWorkersShareOnePartitionAndLoseNothingWhenOneIsKilled() {
        String topic = "delivery-orders-topic";
        stack.http().put("/api/topics/" + topic, "{\"partitions\":1}").expect(201);
        client.create(topic, "delivery", SubscriptionSettings.of(Mode.SHARED).withLease(LEASE));
        List<Node> workers = Stream.of("a", "b", "c")
                .map(SubscriptionsIT::startDeliveryWorker)
                .toList();
        awaitStatus(
                topic,
                "delivery",
                "three workers",
                status -> status.path("consumers").size() == 3);
        IntFunction<String> order = number -> "{\"parcelNumber\":\"P%d\",\"articlesNumber\":2}".formatted(number);

        for (int first = 0; first < 150; first += 6) {
            publish(topic, "parcelNumber", IntStream.range(first, first + 6), order);
            awaitStatus(
                    topic,
                    "delivery",
                    "deliveries",
                    status -> status.path("backlog").asInt() == 0);
        }
        Wait.until("150 deliveries", () -> delivered(workers).size() == 150);
        assertThat(workers)
                .allSatisfy(worker -> assertThat(delivered(List.of(worker))).hasSizeBetween(30, 70));

        publish(topic, "parcelNumber", IntStream.range(150, 5000), order);
        workers.get(0).kill();
        Wait.until("every order", () -> delivered(workers).size() == 5000);
        workers.get(1).stop();
        workers.get(2).stop();
        awaitStatus(
                topic,
                "delivery",
                "no consumer",
                status -> status.path("consumers").isEmpty());
    }

    private static Node startDeliveryWorker(String name) {
        return stack.startProcess(
                "worker-" + name,
                List.of(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2",
                        "-jar",
                        Checkout.jar("delivery-worker").toString(),
                        "--jetlane.url=" + stack.http().url(),
                        "--jetlane.data-token=" + stack.dataToken()));
    }

    private static Set<String> delivered(List<Node> workers) {
        Pattern parcel = Pattern.compile("Delivered parcel (P\\d+) with");
        return workers.stream()
                .flatMap(worker -> parcel.matcher(worker.log()).results())
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }

    record Numbered(String key, int number) {}

    @Test
    void keysStayInOrderAndWithOneConsumerThroughJoinsLeavesFailuresAndAKilledMember() {
        int keys = 40;
        int total = 6000;
        client.create("ordered", "all", SubscriptionSettings.of(Mode.KEY_SHARED).withBackoff(Duration.ofMillis(10)));
        var next = new ConcurrentHashMap<String, Integer>();
        Set<String> busy = ConcurrentHashMap.newKeySet();
        var faults = new ConcurrentLinkedQueue<String>();
        var done = new AtomicInteger();
        MessageHandler handler = message -> {
            Numbered event = message.json(Numbered.class);
            if (!busy.add(event.key()) || next.getOrDefault(event.key(), 0) != event.number() / keys) {
                faults.add(event + " came out of turn");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
            boolean fails = event.number() % 53 == 0 && message.attempt() < 3;
            if (!fails) {
                next.merge(event.key(), 1, Integer::sum);
                done.incrementAndGet();
            }
            busy.remove(event.key());
            if (fails) {
                throw new IllegalStateException("Not yet");
            }
        };
        var workers = new ArrayDeque<Worker>();
        IntStream.range(0, 3).forEach(i -> workers.add(client.worker("ordered", "all", "first", handler)));
        IntFunction<String> json = n -> "{\"key\":\"k%d\",\"number\":%d}".formatted(n % keys, n);

        // Each change strikes early in a fresh part of the messages.
        for (int step = 0; step < 5; step++) {
            int first = step * total / 5;
            publish("ordered", "key", IntStream.range(first, first + total / 5), json);
            int reached = first + 100;
            Wait.until(reached + " messages", () -> done.get() >= reached);
            workers.add(client.worker("ordered", "all", "later", handler));
            if (step == 2) {
                killTheOwnerOf("ordered.all");
                awaitStatus(
                        "ordered",
                        "all",
                        "a new owner",
                        status -> status.path("running").asBoolean());
            }
            workers.remove().close();
        }
        Wait.until("every message", () -> done.get() >= total);
        awaitStatus(
                "ordered", "all", "no backlog", status -> status.path("backlog").asLong() == 0);
        workers.forEach(Worker::stop);
        workers.forEach(Worker::close);
        assertThat(faults).isEmpty();
        assertThat(done).hasValue(total);
    }

    private static void killTheOwnerOf(String subscription) {
        String claim = "Took over subscription " + subscription;
        stack.members().stream()
                .filter(member -> member.log().contains(claim))
                .findFirst()
                .orElseThrow()
                .kill();
    }

    @Test
    void consumePrintsTheResultsOfAQuietWindow() {
        stack.kafka().createTopic("streamingTopic1", 4);
        long window = System.currentTimeMillis() / 2000 * 2000;
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of())) {
            List<Future<RecordMetadata>> sent = Stream.of("GoT first", "Chuck second", "GoT third")
                    .map(quote -> quote.split(" "))
                    .map(quote -> producer.send(new ProducerRecord<>(
                            "streamingTopic1", null, window, quote[0].getBytes(UTF_8), quote[1].getBytes(UTF_8))))
                    .toList();
            assertThat(sent).allSatisfy(Future::get);
        }
        stack.deployModules("quotes-pipeline");
        assertThat(stack.cli("consume", "streamingTopic2", "--max", "2")
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("GoT | FIRST *** THIRD", "Chuck | SECOND");
        assertThat(stack.kafka().read("streamingTopic2")).hasSize(2);
    }

    @Test
    void consumeResumesItsSubscriptionAndLeavesWhenStopped() {
        publish("notes", "to", IntStream.range(0, 3), n -> "{\"to\":\"é\",\"n\":%d.0}".formatted(n));
        assertThat(stack.cli("consume", "notes", "--subscription", "s", "--from", "earliest", "--max", "2")
                        .succeeded())
                .isEqualTo("é | {\"to\":\"é\",\"n\":0.0}\né | {\"to\":\"é\",\"n\":1.0}\n");

        Node following = stack.startCli("consume", "notes", "--subscription", "s");
        following.awaitLog("\"n\":2.0");
        Command.Result second = stack.cli("consume", "notes", "--subscription", "s");
        assertThat(second.exit()).isOne();
        assertThat(second.err()).contains("exclusive");
        following.stop();
        assertThat(following.log()).doesNotContain("\"n\":1.0");
        assertThat(status("notes", "s").path("consumers")).isEmpty();

        assertThat(stack.cli("subscriptions", "rewind", "notes", "s", "earliest")
                        .succeeded())
                .contains("backlog is 3");
        assertThat(stack.cli("subscriptions", "list", "notes").succeeded()).containsPattern("s +exclusive +0 +3");
        stack.cli("subscriptions", "delete", "notes", "s").succeeded();
        stack.http().get("/api/topics/notes/subscriptions/s").expect(404);
    }
}
