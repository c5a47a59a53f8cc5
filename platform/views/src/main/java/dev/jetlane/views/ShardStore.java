package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.Slice;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.state.Broker;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.Signer;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.fold.Change;
import dev.jetlane.views.fold.Staged;
import dev.jetlane.views.fold.Table;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One shard's place in the broker and in the map: restores it, and commits to it. Blocking; one thread at a time. */
final class ShardStore implements AutoCloseable {
    /** Stands for a deletion in the log, which has no stamp of its own. */
    private static final Row GONE = Row.deleted(-1);

    private final Broker broker;
    private final ViewLayout layout;
    private final int shard;
    private final @Nullable String resultTopic;
    private final Board board;
    private final RowWriter rows;
    private final Signer forwards;
    private final Set<UUID> members;
    private final ShardLog log;

    /** Claims the shard, which fences its earlier owner. */
    ShardStore(HazelcastInstance member, ViewLayout layout, int shard, FoldSpec<?> spec) {
        this.broker = Broker.of(member);
        this.layout = layout;
        this.shard = shard;
        this.resultTopic = spec instanceof WindowSpec<?, ?, ?> window ? window.resultTopic() : null;
        this.board = new Board(member, layout.id());
        this.rows = new RowWriter(member, layout.id(), board);
        this.forwards = broker.signer(layout.id().forwardTopic(broker.namespace()));
        this.members = Trust.ids(member.getCluster().getMembers());
        this.log = ShardLog.claim(broker, layout.id().stateTopic(broker.namespace()), shard);
    }

    /** Fills the table from the log, brings the map up to it, and says where to go on reading. */
    Checkpoint restore(Table<?> table, boolean mapWasEmpty) throws InterruptedException, ExecutionException {
        var newest = new AtomicReference<>(Checkpoint.first(layout.id(), layout.shards()));
        var latest = new HashMap<String, Row>();
        log.restore((key, value) -> {
            if (!Arrays.equals(key, Checkpoint.LOG_KEY)) {
                Change change = Change.fromLog(key, value);
                if (table.restore(change) && resultTopic == null) {
                    latest.put(change.key(), value == null ? GONE : Row.of(value));
                }
            } else if (value != null) {
                newest.accumulateAndGet(Checkpoint.read(value), (held, read) -> read.stamp > held.stamp ? read : held);
            }
        });
        Checkpoint checkpoint = requireNonNull(newest.get());
        table.restored(checkpoint.watermark);
        if (mapWasEmpty) {
            rows.fill(latest);
        } else {
            reconcile(latest, checkpoint.stamp);
        }
        locate(checkpoint);
        publish(checkpoint);
        return checkpoint;
    }

    private void reconcile(Map<String, Row> latest, long stamp) throws InterruptedException, ExecutionException {
        Row deleted = Row.deleted(stamp);
        rows.writeAgain(latest.entrySet().stream()
                .filter(row -> row.getValue().stamp() != stamp)
                .map(row -> row.getValue().equals(GONE) ? Map.entry(row.getKey(), deleted) : row));
        rows.writeNew(
                shard, latest.entrySet().stream().filter(row -> row.getValue().stamp() == stamp));
    }

    /** Partitions that the shard has not read yet, those of a topic that was made anew among them, start at their start. */
    private void locate(Checkpoint checkpoint) {
        if (!checkpoint.topicId.equals(layout.source().id())) {
            checkpoint.topicId = layout.source().id();
            checkpoint.outlivedTopic |= checkpoint.positions.values().stream().anyMatch(position -> position > 0);
            checkpoint.positions.clear();
            checkpoint.newest.clear();
        }
        List<TopicPartition> unread = layout.sourcePartitions(shard).stream()
                .filter(partition -> !checkpoint.positions.containsKey(partition.partition()))
                .toList();
        if (!unread.isEmpty()) {
            broker.topics()
                    .starts(unread)
                    .forEach((partition, start) -> checkpoint.positions.put(partition.partition(), start));
        }
    }

    void commit(Commit commit) throws InterruptedException, ExecutionException {
        Checkpoint checkpoint = commit.checkpoint();
        Runnable sourceCheck = askAboutSource();
        commit.staged().changes().forEach(change -> log.put(change.logKey(), change.entry()));
        commit.staged().results().forEach(result -> log.send(record(result)));
        commit.outbox()
                .parcels()
                .forEach(parcel -> log.send(forwards.sign(
                        parcel.getKey(), Parcel.LOG_KEY, parcel.getValue().toBytes())));
        String deadLetters = broker.namespace().deadLetterTopic(layout.id().name());
        commit.outbox().letters().forEach(letter -> log.send(letter.toRecord(deadLetters)));
        log.put(Checkpoint.LOG_KEY, checkpoint.write());
        sourceCheck.run();
        log.commit();
        if (resultTopic == null) {
            Row deleted = Row.deleted(checkpoint.stamp);
            rows.writeNew(
                    shard,
                    commit.staged().changes().stream()
                            .map(change -> Map.entry(
                                    change.key(), change.entry() == null ? deleted : Row.of(change.entry()))));
        }
        publish(checkpoint);
    }

    /**
     * Records of a topic that was deleted and made again must not be counted at the old topic's offsets. If the id is
     * unchanged after the records were read, they came from the topic that the positions belong to.
     */
    private Runnable askAboutSource() {
        TopicInfo source = layout.source();
        if (source.partitions() == 0) {
            return () -> {};
        }
        var answer = broker.admin().describeTopics(List.of(source.name())).allTopicNames();
        return () -> {
            var now = TopicInfo.of(requireNonNull(broker.topics().await(answer).get(source.name())));
            if (!now.id().equals(source.id())) {
                throw new IllegalStateException("Topic '%s' was deleted and made again".formatted(source.name()));
            }
        };
    }

    private ProducerRecord<byte[], byte[]> record(Staged.Result result) {
        Slice slice = result.slice();
        // Stamped with the slice's time, the results of an old backlog would fall to retention at once.
        var record =
                new ProducerRecord<>(requireNonNull(resultTopic), slice.key().getBytes(UTF_8), result.value());
        record.headers().add("jetlane.window.start", slice.start().toString().getBytes(UTF_8));
        record.headers().add("jetlane.window.end", slice.end().toString().getBytes(UTF_8));
        return record;
    }

    private void publish(Checkpoint checkpoint) {
        checkpoint.members = members;
        board.published(shard, checkpoint);
        checkpoint.members = Set.of();
    }

    @Override
    public void close() {
        log.close();
    }
}
