package dev.jetlane.loadtest.bench.streams;

import dev.jetlane.loadtest.bench.applications.WindowApplication;
import dev.jetlane.loadtest.bench.applications.WindowApplication.Result;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.Stores;

/** The tumbling window in Kafka Streams, with final results only. It runs until it is killed. */
public final class StreamsWindow {
    public static final String RESULTS = "baseline_speed_totals";

    private static final Duration SIZE = Duration.ofSeconds(2);
    private static final Duration GRACE = Duration.ofSeconds(1);

    private StreamsWindow() {}

    private record Speed(long eventTime, int bitRPM) {}

    private record Sums(long count, long total) {
        static Sums of(byte[] stored) {
            var bytes = ByteBuffer.wrap(stored);
            return new Sums(bytes.getLong(), bytes.getLong());
        }

        byte[] bytes() {
            return ByteBuffer.allocate(16).putLong(count).putLong(total).array();
        }

        Sums plus(Speed speed) {
            return new Sums(count + 1, total + speed.bitRPM());
        }
    }

    public static void main(String[] arguments) {
        Serde<Sums> stored = StreamsRun.binary(Sums::bytes, Sums::of);
        var run = new StreamsRun(arguments);
        run.builder().stream(
                        WindowApplication.TOPIC,
                        Consumed.with(Serdes.String(), StreamsRun.json(Speed.class))
                                .withTimestampExtractor((record, previous) -> ((Speed) record.value()).eventTime()))
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(SIZE, GRACE))
                .aggregate(
                        () -> new Sums(0, 0),
                        run.counting(Sums::plus),
                        Materialized.<String, Sums>as(
                                        Stores.inMemoryWindowStore("windows", SIZE.plus(GRACE), SIZE, false))
                                .withKeySerde(Serdes.String())
                                .withValueSerde(stored))
                // Suppression measures a little faster here than EmitStrategy.onWindowClose().
                .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                .toStream()
                .map((window, sums) ->
                        KeyValue.pair(window.key(), new Result(window.window().start(), sums.count(), sums.total())))
                .to(RESULTS, Produced.with(Serdes.String(), StreamsRun.json(Result.class)));
        run.start();
    }
}
