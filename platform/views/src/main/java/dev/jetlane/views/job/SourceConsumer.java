package dev.jetlane.views.job;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.core.Processor;
import com.hazelcast.topic.ITopic;
import dev.jetlane.engine.shard.Mark;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.JobFailure;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.threads.Waiting;
import dev.jetlane.views.exchange.RunStart;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.ViewLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The consumer inside Jet's Kafka source. It starts where the run's checkpoint says, tells the writers of the offsets
 * that hold no record, and waits for records, which Jet's source does not.
 */
final class SourceConsumer extends KafkaConsumer<byte[], byte[]> {
    /** Jet notices a cancellation only between polls. */
    private static final Duration POLL = Duration.ofMillis(100);

    private static final Duration REPEAT = Duration.ofSeconds(5);

    private final TopicInfo source;
    private final int input;
    private final long execution;
    private final ViewExchange exchange;
    private final ITopic<Signal> signals;
    private final ReadAhead readAhead;
    private final ReadLimit limit;

    /** By partition, the offset after the last record that was handed to Jet. */
    private final Map<Integer, Long> handed = new HashMap<>();

    /** Where each partition is read next, while there is a limit. */
    private final Map<TopicPartition, Long> next = new HashMap<>();

    private final Map<Integer, Mark> lastMarks = new HashMap<>();
    private long markedAt;
    private @Nullable RunStart start;

    private SourceConsumer(Map<String, Object> settings, Processor.Context context, ViewLayout layout, int input) {
        super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.source = layout.sources().get(input);
        this.input = input;
        this.execution = context.executionId();
        this.exchange = new ViewExchange(context.hazelcastInstance(), layout.id());
        this.signals = exchange.toWriters();
        this.limit = new ReadLimit(context.hazelcastInstance(), layout, source);
        this.readAhead = new ReadAhead(exchange, execution, input, context.globalProcessorIndex());
    }

    static SourceConsumer open(Processor.Context context, ViewLayout layout, int input) {
        try {
            return new SourceConsumer(
                    Broker.of(context.hazelcastInstance()).consumerSettings(Map.of("auto.offset.reset", "none")),
                    context,
                    layout,
                    input);
        } catch (RuntimeException e) {
            throw new JobFailure(e);
        }
    }

    /** The partitions that the job was built for. More of them get a new job. */
    @Override
    public List<PartitionInfo> partitionsFor(String topic, Duration timeout) {
        return source.topicPartitions().stream()
                .map(partition -> new PartitionInfo(topic, partition.partition(), null, null, null))
                .toList();
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration none) {
        try {
            if (!hasStarted() || !readAhead.awaitRoom(POLL)) {
                return ConsumerRecords.empty();
            }
            if (limit.isPaused()) {
                Waiting.pause(Waiting.STEP);
                return ConsumerRecords.empty();
            }
            ConsumerRecords<byte[], byte[]> records = limit.isBounded() ? pollWithinLimit() : super.poll(POLL);
            mark(records);
            readAhead.handed(records, handed);
            return records;
        } catch (RuntimeException e) {
            // Where a position is no longer in the topic, the next run finds out why.
            throw new JobFailure(e);
        }
    }

    /** What lies beyond the limit is fetched again later. */
    private ConsumerRecords<byte[], byte[]> pollWithinLimit() {
        Map<TopicPartition, Long> limits = assignment().stream()
                .collect(Collectors.toMap(partition -> partition, partition -> limit.of(partition.partition())));
        Map<Boolean, List<TopicPartition>> atLimit = limits.keySet().stream()
                .collect(Collectors.partitioningBy(
                        partition -> requireNonNull(next.get(partition)) >= requireNonNull(limits.get(partition))));
        pause(atLimit.get(true));
        resume(atLimit.get(false));
        ConsumerRecords<byte[], byte[]> polled = super.poll(Waiting.STEP);
        var records = new HashMap<TopicPartition, List<ConsumerRecord<byte[], byte[]>>>();
        var nextOffsets = new HashMap<TopicPartition, OffsetAndMetadata>();
        polled.nextOffsets().forEach((partition, reached) -> {
            long end = Math.min(reached.offset(), requireNonNull(limits.get(partition)));
            List<ConsumerRecord<byte[], byte[]>> within = polled.records(partition).stream()
                    .filter(record -> record.offset() < end)
                    .toList();
            if (!within.isEmpty()) {
                records.put(partition, within);
            }
            nextOffsets.put(partition, new OffsetAndMetadata(end));
            next.put(partition, end);
            if (end < reached.offset()) {
                seek(partition, end);
            }
        });
        return new ConsumerRecords<>(records, nextOffsets);
    }

    private boolean hasStarted() {
        RunStart run = start;
        if (run == null) {
            run = exchange.start(execution).orElse(null);
            if (run != null && run.problem() == null) {
                seek(run);
            }
            start = run;
        }
        if (run == null || run.problem() != null) {
            Waiting.pause(run == null ? Waiting.STEP : POLL);
            return false;
        }
        return true;
    }

    private void seek(RunStart run) {
        TopicPosition from = run.from().least().inputs().get(input);
        for (TopicPartition partition : assignment()) {
            seek(partition, from.next(partition.partition()));
            next.put(partition, from.next(partition.partition()));
            handed.put(partition.partition(), from.next(partition.partition()));
        }
        readAhead.begin(run.writerOfShard());
    }

    /** Records get their marks once they are decoded. One is sent from here only where it says more than those will. */
    private void mark(ConsumerRecords<byte[], byte[]> records) {
        var marks = new ArrayList<Mark>();
        records.nextOffsets().forEach((partition, reached) -> {
            List<ConsumerRecord<byte[], byte[]>> polled = records.records(partition);
            if (!polled.isEmpty()) {
                handed.put(partition.partition(), polled.get(polled.size() - 1).offset() + 1);
            }
            long after = requireNonNull(handed.get(partition.partition()));
            long end = reached.offset() + currentLag(partition).orElse(0);
            if (end > after) {
                marks.add(Mark.gap(input, partition.partition(), after, reached.offset(), end));
            }
        });
        marks.forEach(mark -> lastMarks.put(mark.partition(), mark));
        if (marks.isEmpty() && System.nanoTime() - markedAt > REPEAT.toNanos()) {
            marks.addAll(lastMarks.values());
        }
        if (!marks.isEmpty()) {
            markedAt = System.nanoTime();
            signals.publish(new Signal.Marks(execution, marks));
        }
    }

    @Override
    public void close() {
        try {
            readAhead.close();
            limit.close();
        } finally {
            close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
