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
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Creates, changes and lists the topics that belong to users, and refuses all others. Calls block. Thread-safe. */
public final class UserTopics {

    private final Admin admin;
    private final Topics topics;
    private final RecordCounter counter;

    public UserTopics(Broker broker) {
        this.admin = broker.admin();
        this.topics = broker.topics();
        this.counter = new RecordCounter(broker);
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
        if (Namespace.holdsDeadLetters(requireReadable(topic))) {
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
        Map<String, String> configuration =
                configuration(Boolean.TRUE.equals(settings.compact()), settings.retention());
        return BrokerRefusals.translating(
                topic, () -> topics.create(requireWritable(topic), partitions, configuration));
    }

    /** Applies the stated settings to a topic that exists. Partitions can be added but not taken away. */
    public void change(String topic, TopicSettings settings) {
        int present = require(requireWritable(topic)).partitions();
        int wanted = Objects.requireNonNullElse(settings.partitions(), present);
        if (wanted < present) {
            throw Refused.conflict("Topic '%s' has %d partitions, and the broker cannot take any away", topic, present);
        }
        if (settings.compact() != null || settings.retention() != null) {
            reconfigure(topic, settings);
        }
        if (wanted > present) {
            await(
                    topic,
                    admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(wanted)))
                            .all());
        }
    }

    /** Compaction and retention are set together, or the broker's default retention could come into force unasked. */
    private void reconfigure(String topic, TopicSettings settings) {
        Config present = requireNonNull(configurations(List.of(topic)).get(resource(topic)));
        boolean compact = Objects.requireNonNullElse(settings.compact(), isCompacted(present));
        boolean keepsRetention = settings.retention() == null && !compact;
        var changes = new HashMap<>(configuration(compact, keepsRetention ? retention(present) : settings.retention()));
        if (cleanupPolicy(present).contains("delete")) {
            changes.remove(TopicConfig.RETENTION_BYTES_CONFIG);
        }
        BrokerRefusals.translating(topic, () -> {
            topics.configure(topic, changes);
            return true;
        });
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

    /** The topics that users may read, by name. */
    public List<TopicSummary> list(boolean withDeadLetters) {
        List<String> names = topics.await(admin.listTopics().names()).stream()
                .filter(name -> !Namespace.isInternal(name) && (withDeadLetters || !Namespace.holdsDeadLetters(name)))
                .toList();
        return summarise(new TreeMap<>(topics.describe(names)).values());
    }

    private List<TopicSummary> summarise(Collection<TopicInfo> found) {
        Map<ConfigResource, Config> configurations =
                configurations(found.stream().map(TopicInfo::name).toList());
        Function<TopicInfo, Config> configuration = topic -> requireNonNull(configurations.get(resource(topic.name())));
        Map<TopicInfo, RecordCounter.RecordCount> counts =
                counter.count(found, topic -> isCompacted(configuration.apply(topic)));
        return found.stream()
                .map(topic -> summary(topic, configuration.apply(topic), requireNonNull(counts.get(topic))))
                .toList();
    }

    private Map<ConfigResource, Config> configurations(List<String> names) {
        return topics.await(
                admin.describeConfigs(names.stream().map(UserTopics::resource).toList())
                        .all());
    }

    private static TopicSummary summary(TopicInfo topic, Config configuration, RecordCounter.RecordCount count) {
        return new TopicSummary(
                topic.name(),
                topic.partitions(),
                retention(configuration),
                isCompacted(configuration),
                count.records(),
                count.exact());
    }

    private static String cleanupPolicy(Config configuration) {
        return configuration.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    }

    private static boolean isCompacted(Config configuration) {
        return cleanupPolicy(configuration).contains("compact");
    }

    private static @Nullable Duration retention(Config configuration) {
        long millis = Long.parseLong(
                configuration.get(TopicConfig.RETENTION_MS_CONFIG).value());
        return millis >= 0 && cleanupPolicy(configuration).contains("delete") ? Duration.ofMillis(millis) : null;
    }

    private static Map<String, String> configuration(boolean compact, @Nullable Duration retention) {
        var configuration = new HashMap<>(Topics.userTopicSettings(compact));
        if (retention != null) {
            configuration.put(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()));
            configuration.put(TopicConfig.CLEANUP_POLICY_CONFIG, compact ? "compact,delete" : "delete");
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
