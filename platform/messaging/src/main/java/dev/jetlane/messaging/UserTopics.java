package dev.jetlane.messaging;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Topic;
import dev.jetlane.api.spec.Names;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** Creates, changes and lists the topics that belong to users, and refuses all others. Calls block. Thread-safe. */
public final class UserTopics {
    private static final Pattern DEAD_LETTERS = Pattern.compile("[a-z][a-z0-9-]*\\.dead-letters\\..+");

    private final Admin admin;
    private final Topics topics;

    public UserTopics(Broker broker) {
        this.admin = broker.admin();
        this.topics = broker.topics();
    }

    /** Refuses a bad name, and the topics of Jetlane and of the broker. */
    public static String requireReadable(String topic) {
        if (Namespace.isInternal(Names.requireTopic(topic))) {
            throw Refused.forbidden("Topic '%s' is internal, as are all that start with '_'; use another name", topic);
        }
        return topic;
    }

    /** Also refuses dead-letter topics, of any namespace, since a forged letter could be replayed. */
    public static String requireWritable(String topic) {
        if (DEAD_LETTERS.matcher(requireReadable(topic)).matches()) {
            throw Refused.forbidden("Topic '%s' holds dead letters, which only Jetlane writes", topic);
        }
        return topic;
    }

    /** The topic, which must exist. */
    public TopicInfo require(String topic) {
        return topics.describe(requireReadable(topic))
                .orElseThrow(() -> Refused.notFound("There is no topic '%s'", topic));
    }

    /** The topic, which is created with the default settings if it is missing. */
    public TopicInfo ensure(String topic) {
        return topics.describe(requireReadable(topic)).orElseGet(() -> {
            create(topic, TopicSettings.DEFAULT);
            return require(topic);
        });
    }

    /** Returns false, and changes nothing, where the topic exists. */
    public boolean create(String topic, TopicSettings settings) {
        int partitions = Objects.requireNonNullElse(settings.partitions(), Topic.DEFAULT_PARTITIONS);
        return BrokerRefusals.translating(
                topic, () -> topics.create(requireWritable(topic), partitions, configuration(settings)));
    }

    /** Applies the stated settings to a topic that exists. Partitions can be added but not taken away. */
    public void change(String topic, TopicSettings settings) {
        int present = require(requireWritable(topic)).partitions();
        int wanted = Objects.requireNonNullElse(settings.partitions(), present);
        if (wanted < present) {
            throw Refused.conflict("Topic '%s' has %d partitions, and the broker cannot take any away", topic, present);
        }
        List<AlterConfigOp> changes = configuration(settings).entrySet().stream()
                .map(entry ->
                        new AlterConfigOp(new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        if (!changes.isEmpty()) {
            await(
                    topic,
                    admin.incrementalAlterConfigs(Map.of(resource(topic), changes))
                            .all());
        }
        if (wanted > present) {
            await(
                    topic,
                    admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(wanted)))
                            .all());
        }
    }

    /** By partition, the offset at which reading from this start begins. */
    public Map<Integer, Long> offsets(TopicInfo topic, Start start) {
        List<TopicPartition> partitions = topic.topicPartitions();
        // Taken first, so that a record which arrives during the search by time is not passed over.
        var offsets = new HashMap<>(start.equals(Start.EARLIEST) ? topics.starts(partitions) : topics.ends(partitions));
        if (!start.equals(Start.EARLIEST) && !start.equals(Start.LATEST)) {
            OffsetSpec time = OffsetSpec.forTimestamp(Math.max(0, start.time().toEpochMilli()));
            topics.offsets(partitions, time, IsolationLevel.READ_COMMITTED).forEach((partition, found) -> {
                if (found >= 0) {
                    offsets.put(partition, found);
                }
            });
        }
        return offsets.entrySet().stream()
                .collect(Collectors.toMap(entry -> entry.getKey().partition(), Map.Entry::getValue));
    }

    public TopicSummary summary(String topic) {
        return summarise(List.of(require(topic))).get(0);
    }

    /** All topics that users may read, by name. */
    public List<TopicSummary> list() {
        List<String> names = topics.await(admin.listTopics().names()).stream()
                .filter(name -> !Namespace.isInternal(name))
                .toList();
        return summarise(new TreeMap<>(topics.describe(names)).values());
    }

    private List<TopicSummary> summarise(Collection<TopicInfo> found) {
        List<TopicPartition> partitions = found.stream()
                .flatMap(topic -> topic.topicPartitions().stream())
                .toList();
        var records = new HashMap<String, Long>();
        topics.starts(partitions).forEach((partition, start) -> records.merge(partition.topic(), -start, Long::sum));
        topics.ends(partitions).forEach((partition, end) -> records.merge(partition.topic(), end, Long::sum));
        Map<ConfigResource, Config> configurations = topics.await(admin.describeConfigs(
                        found.stream().map(topic -> resource(topic.name())).toList())
                .all());
        return found.stream()
                .map(topic -> summary(
                        topic,
                        requireNonNull(configurations.get(resource(topic.name()))),
                        records.getOrDefault(topic.name(), 0L)))
                .toList();
    }

    private static TopicSummary summary(TopicInfo topic, Config configuration, long records) {
        String cleanup = configuration.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
        long millis = Long.parseLong(
                configuration.get(TopicConfig.RETENTION_MS_CONFIG).value());
        Duration retention = millis >= 0 && cleanup.contains("delete") ? Duration.ofMillis(millis) : null;
        return new TopicSummary(topic.name(), topic.partitions(), retention, cleanup.contains("compact"), records);
    }

    private static Map<String, String> configuration(TopicSettings settings) {
        var configuration = new HashMap<String, String>();
        Duration retention = settings.retention();
        if (retention != null) {
            configuration.put(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()));
        }
        if (settings.compact() != null) {
            String compacted = retention == null ? "compact" : "compact,delete";
            configuration.put(TopicConfig.CLEANUP_POLICY_CONFIG, settings.compact() ? compacted : "delete");
        }
        return configuration;
    }

    private void await(String topic, KafkaFuture<Void> call) {
        BrokerRefusals.translating(topic, () -> topics.await(call.thenApply(done -> true)));
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }
}
