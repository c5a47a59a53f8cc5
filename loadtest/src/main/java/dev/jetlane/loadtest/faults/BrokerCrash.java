package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** The embedded broker is killed while many transactions are being committed. */
public final class BrokerCrash {
    private static final String TOPIC = "commits";
    private static final int PRODUCERS = 24;

    private BrokerCrash() {}

    public static void duringCommits(Stage stage) {
        Stack stack = stage.own(StackBuilder::build);
        stack.startBroker().awaitLog("^Broker is ready");
        stack.kafka().createTopic(TOPIC, PRODUCERS);
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        List<Producer<byte[], byte[]>> producers = producers(stack);
        for (Producer<byte[], byte[]> producer : producers) {
            int partition = producers.indexOf(producer);
            new Thread(() -> commitUntilClosed(producer, partition, acknowledged)).start();
        }
        try {
            Wait.until("commits", () -> acknowledged.size() > 10 * PRODUCERS);
            stack.broker().kill();
        } finally {
            producers.forEach(producer -> producer.close(Duration.ZERO));
        }
        stack.broker().start();
        stack.broker().awaitLog("^Broker is ready");
        producers(stack).forEach(Producer::close);

        var lost = new TreeSet<>(acknowledged);
        stack.kafka().read(TOPIC).forEach(record -> lost.remove(new String(record.value(), UTF_8)));
        Stage.require(lost.isEmpty(), "Acknowledged commits are gone: %s", lost);
        Stage.note("all %d acknowledged commits can be read", acknowledged.size());
        stage.clear();
    }

    /** Each ends what its predecessor left open. */
    private static List<Producer<byte[], byte[]>> producers(Stack stack) {
        return IntStream.range(0, PRODUCERS)
                .parallel()
                .mapToObj(number -> {
                    Producer<byte[], byte[]> producer =
                            stack.kafka().producer(Map.of("transactional.id", TOPIC + number, "retry.backoff.ms", 5));
                    producer.initTransactions();
                    return producer;
                })
                .toList();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    private static void commitUntilClosed(Producer<byte[], byte[]> producer, int partition, Set<String> acknowledged) {
        try {
            while (true) {
                String id = UUID.randomUUID().toString();
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(TOPIC, partition, null, id.getBytes(UTF_8)));
                producer.commitTransaction();
                acknowledged.add(id);
            }
        } catch (KafkaException | IllegalStateException closed) {
            // The broker is gone.
        }
    }
}
