package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import dev.jetlane.state.Broker;
import dev.jetlane.views.fold.Rewind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds one shard from the consumer that its reader shares among its shards, and has one commit under way at most. */
final class ShardFeed {
    private static final Logger LOG = LoggerFactory.getLogger(ShardFeed.class);
    private static final long MIRROR_MILLIS = 1000;

    private final Broker broker;
    private final ViewLayout layout;
    private final Shard<?> shard;
    private final Consumer<byte[], byte[]> consumer;
    private final List<TopicPartition> sources;
    private final TopicPartition forwards;
    private final Pacing pacing = new Pacing();
    private @Nullable CompletableFuture<Checkpoint> underWay;
    private @Nullable Checkpoint unmirrored;
    private long mirroredAt;
    private long trimmedTo;
    private boolean paused;

    ShardFeed(Broker broker, ViewLayout layout, Shard<?> shard, Consumer<byte[], byte[]> consumer) {
        this.broker = broker;
        this.layout = layout;
        this.shard = shard;
        this.consumer = consumer;
        this.sources = layout.sourcePartitions(shard.index());
        this.forwards = new TopicPartition(layout.id().forwardTopic(broker.namespace()), shard.index());
    }

    Shard<?> shard() {
        return shard;
    }

    List<TopicPartition> partitions() {
        return Stream.concat(sources.stream(), Stream.of(forwards)).toList();
    }

    void seek() {
        sources.forEach(partition -> consumer.seek(partition, position(partition)));
        consumer.seek(forwards, shard.live().forwardPosition);
    }

    private long position(TopicPartition source) {
        return requireNonNull(shard.live().positions.get(source.partition()));
    }

    void feed(ConsumerRecords<byte[], byte[]> records, long now) {
        try {
            for (TopicPartition source : sources) {
                OffsetAndMetadata next = records.nextOffsets().get(source);
                if (next != null) {
                    shard.readSource(source.partition(), records.records(source), next.offset(), now);
                }
            }
            OffsetAndMetadata next = records.nextOffsets().get(forwards);
            if (next != null && shard.readForwards(records.records(forwards), next.offset(), now) > 0) {
                LOG.warn("Ignored records in {} that were not signed with this secret", forwards);
            }
        } catch (Rewind cause) {
            rewind(cause);
        }
    }

    private void rewind(Rewind cause) {
        shard.rewind(cause);
        seek();
    }

    /** Finds a position that exists, for one of this shard's partitions whose position does not. */
    void recover(TopicPartition partition) {
        long start = requireNonNull(broker.topics().starts(List.of(partition)).get(partition));
        if (partition.equals(forwards)) {
            consumer.seek(partition, start);
            return;
        }
        long position = position(partition);
        long end = requireNonNull(broker.topics().ends(List.of(partition)).get(partition));
        if (position < start) {
            LOG.error(
                    "View '{}' missed {} records of {}: retention removed them before they were read",
                    layout.id().name(),
                    start - position,
                    partition);
            shard.skip(partition.partition(), start, start - position);
        } else if (position > end) {
            // With topic ids, a topic made anew restarts the job, so this one has only lost its tail.
            long to = layout.source().hasId() ? end : start;
            LOG.error(
                    "View '{}' had read {} up to {}, but it ends at {}; going on from {}",
                    layout.id().name(),
                    partition,
                    position,
                    end,
                    to);
            shard.skip(partition.partition(), to, 0);
        }
        consumer.seek(partition, position(partition));
    }

    /** Returns the next commit if one is due. Throws where the last one failed. */
    @Nullable
    Commit nextCommit(long now) {
        if (underWay != null && underWay.isDone()) {
            unmirrored = underWay.join();
            underWay = null;
            pacing.finished(now);
        }
        mirror(now);
        Commit commit = null;
        if (underWay == null && shard.hasWork(now) && (shard.isFull() || pacing.isDue(now, isCaughtUp()))) {
            try {
                pacing.started(now);
                commit = shard.stage(now);
                underWay = commit.done();
            } catch (Rewind cause) {
                rewind(cause);
            }
        }
        if (paused != shard.isFull()) {
            paused = !paused;
            if (paused) {
                consumer.pause(partitions());
            } else {
                consumer.resume(partitions());
            }
        }
        return commit;
    }

    /** Whether the reader should come back soon, even if no record comes. */
    boolean isBusy(long now) {
        return underWay != null || shard.hasWork(now);
    }

    private boolean isCaughtUp() {
        return partitions().stream()
                .allMatch(partition -> consumer.currentLag(partition).orElse(0) <= 0);
    }

    /** Shows the committed positions to Kafka's tools, and drops forwards that are done with. Neither is ever relied on. */
    private void mirror(long now) {
        Checkpoint committed = unmirrored;
        if (committed == null || now - mirroredAt < MIRROR_MILLIS) {
            return;
        }
        unmirrored = null;
        mirroredAt = now;
        var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
        committed.positions.forEach((partition, offset) ->
                offsets.put(new TopicPartition(layout.source().name(), partition), new OffsetAndMetadata(offset)));
        if (!offsets.isEmpty()) {
            broker.admin().alterConsumerGroupOffsets(layout.id().group(broker.namespace()), offsets);
        }
        if (committed.forwardPosition > trimmedTo) {
            trimmedTo = committed.forwardPosition;
            broker.admin().deleteRecords(Map.of(forwards, RecordsToDelete.beforeOffset(trimmedTo)));
        }
    }
}
