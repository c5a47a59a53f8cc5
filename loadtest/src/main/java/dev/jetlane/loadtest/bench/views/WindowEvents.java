package dev.jetlane.loadtest.bench.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.bench.applications.WindowApplication;
import dev.jetlane.loadtest.load.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import tools.jackson.databind.json.JsonMapper;

/**
 * Ten speeds a second from each machine: the windows that warm up, a gap, the timed windows, a gap, and one last round.
 * The first gap keeps the timed events from being late after a pause. The last round closes the timed windows, which
 * Kafka Streams does only on a later event.
 */
record WindowEvents(int keys, int warmWindows, int timedWindows) implements EventRounds {
    static final int ROUNDS_PER_WINDOW = 20;

    private static final long WINDOW_MILLIS = 2_000;
    private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
    private static final long GAP_MILLIS = Duration.ofHours(1).toMillis();

    int windows() {
        return warmWindows + timedWindows;
    }

    @Override
    public String topic() {
        return WindowApplication.TOPIC;
    }

    @Override
    public String key(int key) {
        return "M-" + key;
    }

    @Override
    public String json(int key, int round) {
        long time =
                startOf(round / ROUNDS_PER_WINDOW) + round % ROUNDS_PER_WINDOW * (WINDOW_MILLIS / ROUNDS_PER_WINDOW);
        return new Reading(key(key), time, 60, speed(key, round)).json();
    }

    /** Throws unless the results are just those of every key in every window, leaving the last round's aside. */
    void check(String side, List<ConsumerRecord<byte[], byte[]>> results) {
        Map<Long, Integer> windowAt =
                IntStream.rangeClosed(0, windows()).boxed().collect(Collectors.toMap(this::startOf, window -> window));
        var seen = new BitSet();
        for (ConsumerRecord<byte[], byte[]> record : results) {
            int key = EventRounds.numberOf(new String(record.key(), UTF_8));
            WindowApplication.Result result =
                    JsonMapper.shared().readValue(record.value(), WindowApplication.Result.class);
            int window = windowAt.getOrDefault(result.start(), 0);
            if (window < windows()) {
                if (seen.get(window * keys + key) || !result.equals(expected(key, window))) {
                    throw new AssertionError("%s gave %s a wrong or repeated %s".formatted(side, key(key), result));
                }
                seen.set(window * keys + key);
            }
        }
        if (seen.cardinality() != windows() * keys) {
            throw new AssertionError(
                    "%s gave %d results, not %d".formatted(side, seen.cardinality(), windows() * keys));
        }
    }

    /** Whether a result is that of the last round, told without parsing it. */
    boolean isOfLastRound(byte[] result) {
        return new String(result, UTF_8).contains("\"count\":1,");
    }

    private WindowApplication.Result expected(int key, int window) {
        long total = IntStream.range(0, ROUNDS_PER_WINDOW)
                .map(step -> speed(key, window * ROUNDS_PER_WINDOW + step))
                .sum();
        return new WindowApplication.Result(startOf(window), ROUNDS_PER_WINDOW, total);
    }

    private long startOf(int window) {
        int gaps = (window >= warmWindows ? 1 : 0) + (window >= windows() ? 1 : 0);
        return START + window * WINDOW_MILLIS + gaps * GAP_MILLIS;
    }

    private static int speed(int key, int round) {
        return 8_000 + EventRounds.noise(key, round, 3_989);
    }
}
