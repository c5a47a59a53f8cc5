package dev.jetlane.views.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.operator.Output;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Shard;
import dev.jetlane.engine.shard.ShardGroup;
import dev.jetlane.engine.stored.Block;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Records;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.layout.ViewTopics;
import dev.jetlane.views.log.OutputTopics;
import dev.jetlane.views.log.ViewLogWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Publishes a writer's rows to the topics that want them: the user's, and that of the views which are built on this one. */
final class RowFeed {
    /** Marks a view's records, since a user's topic may have other writers. */
    private static final String VIEW_HEADER = "jetlane.view";

    private static final int RECORDS_PER_COMMIT = 10_000;

    private final Broker broker;
    private final ViewLayout layout;
    private final Plan<?> plan;
    private final List<String> topics = new ArrayList<>();
    private final Map<String, String> headers;
    private final List<? extends Shard<?>> shards;
    private final ViewLogWriter log;
    private volatile boolean started;

    RowFeed(Broker broker, ViewLayout layout, Plan<?> plan, List<? extends Shard<?>> shards, ViewLogWriter log) {
        this.shards = shards;
        this.log = log;
        this.broker = broker;
        this.layout = layout;
        this.plan = plan;
        this.headers = Map.of(VIEW_HEADER, layout.id().name());
        if (!layout.role().feed().isEmpty()) {
            Optional.ofNullable(plan.changesTopic()).ifPresent(topics::add);
            if (layout.role().feedsViews()) {
                topics.add(ViewTopics.changesOf(broker.namespace(), layout.id().name()));
            }
        }
    }

    /** Does nothing until the feed has started. */
    void publish(List<Entry> rows) {
        for (String topic : started ? topics : List.<String>of()) {
            rows.forEach(row -> log.publish(new Output(topic, row.key(), row.json(), headers)));
        }
    }

    /** Publishes the blocks' rows once more to our own topic, so that it can be cut. A commit's changes must follow them. */
    void repeat(List<Block> blocks) {
        topics.stream()
                .filter(Namespace::isInternal)
                .forEach(topic -> blocks.stream()
                        .flatMap(block -> block.entries().stream())
                        .filter(entry -> entry.row() != null)
                        .forEach(row -> log.publish(new Output(topic, row.key(), row.json(), headers))));
    }

    /** Whether the topics may hold rows of another version or deployment, which had come further than these shards. */
    boolean takesOver() {
        return !topics.isEmpty()
                && !shards.stream().allMatch(shard -> layout.role().continues(shard.feed()))
                && broker.topics().describe(topics).values().stream()
                        .flatMap(topic -> broker.topics().ends(topic.topicPartitions()).values().stream())
                        .anyMatch(end -> end > 0);
    }

    /** Brings the topics up to the last staging, which must be committed, with no other commit under way. */
    void start(ShardGroup<?> group) {
        String spell = layout.role().feed();
        if (!shards.stream().allMatch(shard -> shard.feed().equals(spell))) {
            catchUp();
        }
        group.feed(spell);
        started = true;
    }

    /**
     * Publishes what a topic lacks of these shards' rows, and withdraws what they lack. So a version that takes over repeats
     * nothing and leaves nothing out, and it may be run again.
     */
    private void catchUp() {
        Set<Integer> own = shards.stream().map(Shard::index).collect(Collectors.toSet());
        for (String topic : topics) {
            new OutputTopics(broker.topics()).ensure(topic, true);
            Map<String, UUID> published = published(topic, own);
            var sent = new AtomicInteger();
            BiConsumer<String, byte @Nullable []> send = (key, json) -> {
                log.publish(new Output(topic, key, json, headers));
                if (sent.incrementAndGet() % RECORDS_PER_COMMIT == 0) {
                    log.commitSoFar();
                }
            };
            shards.stream()
                    .flatMap(Shard::entries)
                    .filter(entry -> entry.row() != null)
                    .forEach(entry -> {
                        byte[] json = requireNonNull(entry.json());
                        UUID known = published.remove(entry.key());
                        if (known == null
                                || !known.equals(
                                        digest(requireNonNull(broker.records().writeValue(topic, json))))) {
                            send.accept(entry.key(), json);
                        }
                    });
            published.keySet().forEach(key -> send.accept(key, null));
            log.commitSoFar();
        }
    }

    /** A digest of the latest row under each of these shards' keys. */
    private Map<String, UUID> published(String topic, Set<Integer> own) {
        var rows = new HashMap<String, UUID>();
        byte[] view = layout.id().name().getBytes(UTF_8);
        for (TopicPartition partition :
                broker.topics().describe(topic).orElseThrow().topicPartitions()) {
            Records.read(broker, partition, 0, record -> {
                Header author = record.headers().lastHeader(VIEW_HEADER);
                if (author != null && Arrays.equals(author.value(), view) && record.key() != null) {
                    String key = broker.records().keyText(record.key());
                    if (own.contains(plan.operation().shardOfRow(key, layout.shards()))) {
                        rows.compute(key, (same, old) -> record.value() == null ? null : digest(record.value()));
                    }
                }
                return true;
            });
        }
        return rows;
    }

    /** A row is the same in a later schema, as long as its JSON is. */
    private UUID digest(byte[] value) {
        return UUID.nameUUIDFromBytes(broker.records().json(value));
    }
}
