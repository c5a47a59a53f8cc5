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
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An owner's slow errands, on a thread of their own: it watches the topic, and mirrors the cursor to a consumer group so
 * that Kafka's tools show the lag. The group is never read.
 */
final class TopicWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicWatcher.class);
    /** Brokers expire the offsets of a group that has not committed for a while. */
    private static final int ROUNDS_BETWEEN_REFRESHES = 600;

    private final Broker broker;
    private final TopicInfo topic;
    private final String group;
    private final ScheduledExecutorService timer;
    private volatile Map<Integer, Long> floors = Map.of();
    private volatile Map<TopicPartition, Long> ends;
    private volatile boolean outdated;
    private Map<Integer, Long> mirrored = Map.of();
    private int rounds;

    @SuppressWarnings("FutureReturnValueIgnored") // A round catches its own failures.
    TopicWatcher(Broker broker, Subscription subscription, TopicInfo topic) {
        this.broker = broker;
        this.topic = topic;
        this.group = subscription.group(broker.namespace());
        this.ends = broker.topics().ends(topic.topicPartitions());
        this.timer = Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "jetlane-upkeep-" + group));
        timer.scheduleWithFixedDelay(this::round, 1, 1, TimeUnit.SECONDS);
    }

    private void round() {
        try {
            if (!broker.topics().describe(topic.name()).equals(Optional.of(topic))) {
                outdated = true;
                return;
            }
            ends = broker.topics().ends(topic.topicPartitions());
            Map<Integer, Long> now = floors;
            if (!now.isEmpty() && (!now.equals(mirrored) || ++rounds % ROUNDS_BETWEEN_REFRESHES == 0)) {
                mirror(now);
                mirrored = now;
            }
        } catch (BrokerUnavailable | KafkaException e) {
            LOG.debug("Could not update group {}", group, e);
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

    void reached(Map<Integer, Long> newFloors) {
        floors = newFloors;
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
