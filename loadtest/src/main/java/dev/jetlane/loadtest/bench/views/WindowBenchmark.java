package dev.jetlane.loadtest.bench.views;

import dev.jetlane.loadtest.bench.applications.WindowApplication;
import dev.jetlane.loadtest.bench.harness.Benchmark;
import dev.jetlane.loadtest.bench.harness.Comparison;
import dev.jetlane.loadtest.bench.harness.Options;
import dev.jetlane.loadtest.bench.harness.Report;
import dev.jetlane.loadtest.bench.streams.StreamsWindow;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Kafka;
import dev.jetlane.loadtest.stack.Stack;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * How fast a tumbling window takes in a backlog, timed until a consumer has every final result. Half as many events
 * come first, to warm up. Options: {@code --events}, {@code --keys}, {@code --members} and {@code --jetlane-only}.
 */
public final class WindowBenchmark implements Benchmark {
    private static final Duration LONGEST = Duration.ofMinutes(10);

    @Override
    public void run(Options options, Report report) throws IOException {
        int keys = options.number("keys", 10_000);
        int perWindow = keys * WindowEvents.ROUNDS_PER_WINDOW;
        int timedWindows = Math.max(2, options.number("events", 12_000_000) / perWindow);
        int members = options.number("members", 2);
        boolean alone = options.flag("jetlane-only");
        options.requireAllRead();
        var events = new WindowEvents(keys, timedWindows / 2, timedWindows);
        int warmRounds = events.warmWindows() * WindowEvents.ROUNDS_PER_WINDOW;
        long timed = (long) timedWindows * perWindow;
        report.note("%,d events, %,d keys, %d member(s)".formatted(timed, keys, members));

        try (Stack stack = Stack.named("window").members(members).start();
                var ourResults = new Results(stack.kafka(), WindowApplication.RESULTS, events);
                var theirResults = new Results(stack.kafka(), StreamsWindow.RESULTS, events)) {
            var backlog = new TopicBacklog(stack.kafka(), events, keys, true);
            backlog.write(0, warmRounds);
            stack.deploy(AppJar.of(stack.directory(), "window", WindowApplication.class));
            ourResults.await(events.warmWindows());

            Instant start = backlog.writeAtOnce(warmRounds, events.windows() * WindowEvents.ROUNDS_PER_WINDOW + 1);
            report.note("Timing Jetlane; member 0 has pid " + stack.member(0).pid());
            double ours = IngestBenchmark.perSecond(timed, start, ourResults.await(events.windows()));
            events.check("Jetlane", stack.kafka().read(WindowApplication.RESULTS));
            if (alone) {
                report.figure("window", ours, "events/s");
                return;
            }

            Instant warm = StreamsProcess.start(stack, StreamsWindow.class, "--warm", "" + warmRounds * keys)
                    .awaitWarm();
            double theirs = IngestBenchmark.perSecond(timed, warm, theirResults.await(events.windows()));
            events.check("The baseline", stack.kafka().read(StreamsWindow.RESULTS));
            report.headline(Comparison.higher("window", "events/s", ours, StreamsProcess.NAME, theirs));
        }
    }

    /** Creates a topic for results, and counts them as they become readable. */
    private static final class Results implements AutoCloseable {
        private final Consumer<byte[], byte[]> consumer;
        private final WindowEvents events;
        private long count;

        Results(Kafka kafka, String topic, WindowEvents events) {
            this.events = events;
            kafka.createTopic(topic, TopicBacklog.PARTITIONS);
            consumer = kafka.consumer(Map.of("max.poll.records", 10_000));
            consumer.assign(kafka.ends(topic).keySet());
        }

        /** Returns the moment at which there were as many results as so many windows have. */
        Instant await(int windows) {
            long wanted = (long) windows * events.keys();
            Instant deadline = Instant.now().plus(LONGEST);
            while (count < wanted) {
                if (Instant.now().isAfter(deadline)) {
                    throw new AssertionError("Only %d of %d results came".formatted(count, wanted));
                }
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    count += events.isOfLastRound(record.value()) ? 0 : 1;
                }
            }
            return Instant.now();
        }

        @Override
        public void close() {
            consumer.close();
        }
    }
}
