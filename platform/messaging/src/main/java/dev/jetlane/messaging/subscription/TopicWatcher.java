package dev.jetlane.messaging.subscription;

import static java.util.Objects.requireNonNull;

import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.TopicInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An owner's slow errands, on a thread of their own: it watches the topic and the dead letters, and mirrors
 * the cursor to a consumer group so that Kafka's tools show the lag. The group is never read.
 */
final class TopicWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicWatcher.class);
    /** Brokers expire the offsets of a group that has not committed for a while. */
    private static final int ROUNDS_BETWEEN_REFRESHES = 600;

    private final Broker broker;
    private final TopicInfo topic;
    private final String group;
    private final TopicPartition deadLetters;
    private final AtomicReference<DeadLetterList.@Nullable Extent> deadLetterSight = new AtomicReference<>();
    private final ScheduledExecutorService timer;
    private volatile Map<Integer, Long> floors = Map.of();
    private volatile Map<Integer, Landmarks.RecordMark> marks;
    private volatile Map<Integer, Landmarks.RecordMark> confirmedMarks;
    private volatile Map<TopicPartition, Long> starts = Map.of();
    private volatile Map<TopicPartition, Long> ends;
    private volatile boolean outdated;
    private Map<Integer, Long> mirrored = Map.of();
    private int rounds;

    @SuppressWarnings("FutureReturnValueIgnored") // A round catches its own failures.
    TopicWatcher(Broker broker, Subscription subscription, TopicInfo topic, Landmarks landmarks) {
        this.broker = broker;
        this.deadLetters = subscription.deadLetters(broker.namespace());
        this.marks = landmarks.records();
        this.confirmedMarks = marks;
        this.topic = topic;
        this.group = subscription.group(broker.namespace());
        this.ends = broker.topics().ends(topic.topicPartitions());
        this.timer = Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "jetlane-upkeep-" + group));
        timer.scheduleWithFixedDelay(this::round, 1, 1, TimeUnit.SECONDS);
    }

    private void round() {
        try {
            Map<Integer, Long> now = floors;
            Map<Integer, Landmarks.RecordMark> read = marks;
            if (!broker.topics().describe(topic.name()).equals(Optional.of(topic))) {
                outdated = true;
                return;
            }
            confirmedMarks = read;
            starts = broker.topics().starts(topic.topicPartitions());
            ends = broker.topics().ends(topic.topicPartitions());
            deadLetterSight.set(DeadLetterList.extentOf(broker, deadLetters));
            if (!now.isEmpty() && (!now.equals(mirrored) || ++rounds % ROUNDS_BETWEEN_REFRESHES == 0)) {
                mirror(now);
                mirrored = now;
            }
        } catch (BrokerUnavailable | KafkaException e) {
            LOG.debug("Could not watch {}, or update group {}", topic.name(), group, e);
        }
    }

    private void mirror(Map<Integer, Long> offsets) {
        var committed = new HashMap<TopicPartition, OffsetAndMetadata>();
        for (TopicPartition partition : topic.topicPartitions()) {
            committed.put(partition, new OffsetAndMetadata(requireNonNull(offsets.get(partition.partition()))));
        }
        broker.topics()
                .await(broker.admin()
                        .alterConsumerGroupOffsets(group, committed)
                        .all());
    }

    void reached(Map<Integer, Long> newFloors, Landmarks landmarks) {
        marks = landmarks.records();
        floors = newFloors;
    }

    /** Marks after which the topic still had its id. A later one may be from a new topic of the same name. */
    Map<Integer, Landmarks.RecordMark> confirmedMarks() {
        return confirmedMarks;
    }

    /** Up to a second old, and empty at first. */
    Map<TopicPartition, Long> starts() {
        return starts;
    }

    /** Empty until there is a new one. */
    Optional<DeadLetterList.Extent> takeDeadLetterSight() {
        return Optional.ofNullable(deadLetterSight.getAndSet(null));
    }

    /** Up to a second old. */
    Map<TopicPartition, Long> ends() {
        return ends;
    }

    /** Whether the topic has been deleted, made again or given more partitions. */
    boolean isOutdated() {
        return outdated;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
