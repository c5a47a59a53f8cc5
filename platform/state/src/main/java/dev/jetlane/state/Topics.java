package dev.jetlane.state;

import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DeleteTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Blocking calls about topics. Each throws {@link BrokerUnavailable} where the broker does not answer within a few
 * seconds, and Kafka's own exception where it refuses.
 */
public final class Topics {
    private static final Logger LOG = LoggerFactory.getLogger(Topics.class);
    static final int TIMEOUT_MILLIS = 5_000;
    static final int CHANGE_TIMEOUT_MILLIS = 15_000;

    private static final String HOUR = String.valueOf(Duration.ofHours(1).toMillis());
    private static final String MAX_BYTES = String.valueOf(Broker.MAX_RECORD_BYTES);

    /**
     * Settings for a topic of ours that holds the latest value of each key. Small segments let compaction keep up, and
     * Redpanda keeps every commit marker and tombstone unless it is told for how long.
     */
    public static final Map<String, String> COMPACTED = Map.of(
            "cleanup.policy", "compact",
            "segment.bytes", String.valueOf(64 << 20),
            "segment.ms", HOUR,
            "delete.retention.ms", HOUR,
            "max.message.bytes", MAX_BYTES);

    /** Settings for a topic of ours whose records stay until we delete them. */
    public static final Map<String, String> KEPT = Map.of(
            "cleanup.policy", "delete",
            "retention.ms", "-1",
            "retention.bytes", "-1",
            "segment.bytes", String.valueOf(64 << 20),
            "max.message.bytes", MAX_BYTES);

    private final Admin admin;
    private final String address;

    Topics(Admin admin, String address) {
        this.admin = admin;
        this.address = address;
    }

    public Optional<TopicInfo> describe(String name) {
        return Optional.ofNullable(describe(List.of(name)).get(name));
    }

    /** Topics that do not exist are left out. */
    public Map<String, TopicInfo> describe(Collection<String> names) {
        var found = new HashMap<String, TopicInfo>();
        admin.describeTopics(names, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                .topicNameValues()
                .forEach((name, answer) -> {
                    try {
                        found.put(name, TopicInfo.of(await(answer)));
                    } catch (UnknownTopicOrPartitionException missing) {
                        // Left out of the result.
                    }
                });
        return found;
    }

    /**
     * Creates the topic, and returns once it can be used. It gets the broker's default number of replicas, or up to three
     * where that is fewer. {@code segment.*} and {@code delete.retention.ms} are hints: those that the broker refuses
     * are left out.
     *
     * @return false where it existed already, in which case it is left as it is
     */
    public boolean create(String name, int partitions, Map<String, String> settings) {
        if (describe(name).isPresent()) {
            return false;
        }
        boolean created = true;
        try {
            new TopicCreation(admin, name, partitions, this::await).create(settings);
        } catch (TopicExistsException raced) {
            created = false;
        }
        awaitLeaders(name);
        return created;
    }

    /** Like {@link #create}, and says what the topic is, whoever made it. */
    public TopicInfo ensure(String name, int partitions, Map<String, String> settings) {
        return describe(name).orElseGet(() -> {
            create(name, partitions, settings);
            return describe(name).orElseThrow(() -> new UnknownTopicOrPartitionException(name + " was deleted"));
        });
    }

    /**
     * A user's topic, whoever made it. A missing one is created to keep every record, or where it is compacted the
     * latest record of each key, whatever the broker's default retention is. One that exists is left as it is.
     */
    public TopicInfo ensureUserTopic(String name, int partitions, boolean compacted) {
        return ensure(name, partitions, userTopicSettings(compacted));
    }

    /** The settings of {@link #ensureUserTopic}, for a caller that lays the user's own over them. */
    public static Map<String, String> userTopicSettings(boolean compacted) {
        return Map.of(
                "cleanup.policy", compacted ? "compact" : "delete",
                "retention.ms", "-1",
                "retention.bytes", "-1");
    }

    /** Whether the topic keeps only the latest record of each key. Needs the right to describe its settings. */
    public boolean isCompacted(String name) {
        ConfigEntry policy = await(
                        admin.describeConfigs(List.of(resource(name))).all())
                .getOrDefault(resource(name), new Config(List.of()))
                .get("cleanup.policy");
        return policy != null && policy.value().contains("compact");
    }

    /** Changes these settings of a topic that exists, all or none. */
    public void configure(String name, Map<String, String> settings) {
        List<AlterConfigOp> changes = settings.entrySet().stream()
                .map(entry ->
                        new AlterConfigOp(new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        await(admin.incrementalAlterConfigs(Map.of(resource(name), changes)).all());
    }

    /** Gives a setting to a topic of ours that may have been made without it. A refusal is only logged. */
    public void tryConfigure(String name, String setting, String value) {
        try {
            configure(name, Map.of(setting, value));
        } catch (KafkaException | BrokerUnavailable e) {
            LOG.warn(
                    "Could not set {}={} on topic {}; set it with the broker's tools: {}",
                    setting,
                    value,
                    name,
                    e.getMessage());
        }
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    /** Topics that do not exist are passed over. */
    public void delete(Collection<String> names) {
        Set<String> present = describe(names).keySet();
        await(admin.deleteTopics(present, new DeleteTopicsOptions().timeoutMs(CHANGE_TIMEOUT_MILLIS))
                .all());
    }

    /** The offset up to which a consumer of committed records can read each partition. */
    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return await(askEnds(partitions));
    }

    /** The end of all that was written, open transactions and a commit whose marker is on its way included. */
    public long writtenEnd(TopicPartition partition) {
        return offsets(List.of(partition), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .getOrDefault(partition, 0L);
    }

    /** The first offset that retention has left in each partition. */
    public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    public Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        return await(ask(partitions, which, isolation));
    }

    /** Like {@link #writtenEnd}, without waiting. */
    public CompletableFuture<Map<TopicPartition, Long>> askWrittenEnds(Collection<TopicPartition> partitions) {
        return ask(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Like {@link #ends}, without waiting. */
    public Future<Map<TopicPartition, Long>> askEnds(Collection<TopicPartition> partitions) {
        return ask(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    private CompletableFuture<Map<TopicPartition, Long>> ask(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        var query = partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which));
        return admin.listOffsets(query, new ListOffsetsOptions(isolation).timeoutMs(TIMEOUT_MILLIS))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .thenApply(found -> found.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().offset())));
    }

    /** Waits for any admin call, with the failures that this class's own calls have. */
    public <T> T await(Future<T> call) {
        try {
            return call.get(CHANGE_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (TimeoutException e) {
            throw unavailable(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
                throw unavailable(e);
            }
            throw e.getCause() instanceof KafkaException refusal ? refusal : new KafkaException(e);
        }
    }

    private BrokerUnavailable unavailable(Exception cause) {
        return new BrokerUnavailable("The broker at %s does not answer".formatted(address), cause);
    }

    /** The controller confirms a topic before every broker has heard of it. */
    private void awaitLeaders(String name) {
        if (!Waiting.until(() -> hasLeaders(name), Duration.ofMillis(CHANGE_TIMEOUT_MILLIS))) {
            throw unavailable(new TimeoutException("Topic " + name + " has no leaders"));
        }
    }

    private boolean hasLeaders(String name) {
        try {
            return describe(name).map(topic -> starts(topic.topicPartitions())).isPresent();
        } catch (RetriableException notYet) {
            return false;
        }
    }
}
