package dev.jetlane.loadtest.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Publishes machine readings steadily, by two ways at once: keyed through the gateways, repeating a batch under its
 * {@code Idempotency-Key} until it is acknowledged, and with no key through an outside producer, on every partition in
 * turn. It remembers what was acknowledged.
 */
public final class PublishLoad implements AutoCloseable {
    private static final int BATCHES_PER_SECOND = 10;
    private static final int BATCH = 10;

    private final Stack stack;
    private final List<String> serials;
    private final Random random = new Random(1);
    private final Map<String, Long> lastTimes = new HashMap<>();
    private final Queue<Reading> acknowledged = new ConcurrentLinkedQueue<>();
    private final Queue<Exception> lost = new ConcurrentLinkedQueue<>();
    private final Producer<byte[], byte[]> producer;
    private final int partitions;
    private final List<Pace> paces;
    private boolean closed;

    /** Returns once each machine's first reading is acknowledged. */
    PublishLoad(Stack stack, List<String> serials) {
        this.stack = stack;
        this.serials = serials;
        postUntilAcknowledged(0, serials.stream().map(this::nextReading).toList());
        partitions = stack.kafka().ends(Reading.TOPIC).size();
        long patience = Wait.PATIENCE.toMillis();
        producer = stack.kafka().producer(Map.of("delivery.timeout.ms", (int) patience, "max.block.ms", patience));
        paces = List.of(
                new Pace("http-publisher", BATCHES_PER_SECOND, number -> postUntilAcknowledged(number, nextBatch())),
                new Pace("kafka-publisher", BATCHES_PER_SECOND, this::produce));
    }

    private synchronized List<Reading> nextBatch() {
        return random.ints(BATCH, 0, serials.size())
                .mapToObj(serials::get)
                .map(this::nextReading)
                .toList();
    }

    private synchronized Reading nextReading(String serial) {
        long time = lastTimes.merge(serial, System.currentTimeMillis(), (last, now) -> Math.max(last + 1, now));
        return new Reading(serial, time, 40 + random.nextInt(800) / 10.0, 8_000 + random.nextInt(4_000));
    }

    private void postUntilAcknowledged(long number, List<Reading> batch) {
        String lines = batch.stream().map(Reading::json).collect(Collectors.joining("\n"));
        String key = UUID.randomUUID().toString();
        Wait.until("a publish to be acknowledged", () -> {
            List<Http> gateways = stack.liveGateways();
            gateways.get((int) (number % gateways.size()))
                    .withHeader("Idempotency-Key", key)
                    .post("/api/topics/" + Reading.TOPIC + "?key=serialNum", lines)
                    .expectSuccess();
            return true;
        });
        acknowledged.addAll(batch);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
    private void produce(long number) {
        for (Reading reading : nextBatch()) {
            var record = new ProducerRecord<byte[], byte[]>(
                    Reading.TOPIC,
                    (int) (number % partitions),
                    null,
                    reading.json().getBytes(UTF_8));
            producer.send(record, (position, error) -> {
                if (error == null) {
                    acknowledged.add(reading);
                } else {
                    lost.add(error);
                }
            });
        }
    }

    /** The right row of each machine. Call it after closing. */
    List<Summary> expectedRows() {
        if (!lost.isEmpty()) {
            throw new AssertionError("The broker left the fate of %d events open".formatted(lost.size()), lost.peek());
        }
        return acknowledged.stream().collect(Collectors.groupingBy(Reading::serialNum)).values().stream()
                .map(Summary::of)
                .toList();
    }

    boolean isClosed() {
        return closed;
    }

    public int acknowledged() {
        return acknowledged.size();
    }

    /** Stops, once everything that was begun is acknowledged. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (producer) {
                paces.forEach(Pace::close);
            }
        }
    }
}
