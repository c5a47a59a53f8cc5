package dev.jetlane.views.log;

import dev.jetlane.engine.shard.Shard;
import dev.jetlane.engine.stored.Block;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.state.Broker;
import dev.jetlane.state.FencedProducer;
import dev.jetlane.state.Records;
import dev.jetlane.state.Signer;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import dev.jetlane.views.layout.ViewId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and cuts a view's log. Each call blocks. Thread-safe. */
public final class ViewLog {
    private static final Logger LOG = LoggerFactory.getLogger(ViewLog.class);
    static final int CHECKPOINTS = 0;

    private final Broker broker;
    private final String topic;

    public ViewLog(Broker broker, ViewId id) {
        this.broker = broker;
        this.topic = id.logTopic(broker.namespace());
    }

    public static int shardsIn(TopicInfo log) {
        return log.partitions() - 1;
    }

    public static int partitionOf(int shard) {
        return shard + 1;
    }

    /** The partition count is the lasting record of how many shards there are. */
    public TopicInfo ensure(int shardsIfNew) {
        return broker.topics().ensure(topic, shardsIfNew + 1, Topics.KEPT);
    }

    public Optional<TopicInfo> describe() {
        return broker.topics().describe(topic);
    }

    /** Becomes one of the log's writers; see {@link FencedProducer}. Whoever would write must claim number 0 first. */
    public ViewLogWriter claim(int writer) {
        return new ViewLogWriter(broker, topic, FencedProducer.claim(broker, topic, writer));
    }

    /** Stops the writers from this number on. There are never more writers than shards. */
    public void fence(int fromWriter, int shards) {
        FencedProducer.fence(broker, topic, fromWriter, shards);
    }

    /** Every shard's last checkpoint; empty where nothing was ever committed. */
    public Optional<Checkpoint> checkpoint() {

        var byShards = new HashMap<List<Integer>, Checkpoint>();
        read(CHECKPOINTS, json -> {
            Checkpoint next = Checkpoint.read(json);
            byShards.merge(
                    next.shards().stream().map(ShardCheckpoint::shard).toList(),
                    next,
                    (held, read) -> read.stamp() > held.stamp() ? read : held);
        });
        return Checkpoint.newest(byShards.values());
    }

    /** Gives a shard its blocks, and hands over those that it takes. Throws where they do not add up to its checkpoint. */
    public void restore(Shard<?> shard, Consumer<Block> taken) {
        read(partitionOf(shard.index()), bytes -> {
            Block block = Block.read(bytes);
            if (shard.restore(block)) {
                taken.accept(block);
            }
        });
        shard.requireRestored();
    }

    private void read(int partition, Consumer<byte[]> reader) {
        Signer signer = broker.signer(topic);
        var forged = new AtomicLong();
        Records.read(broker, new TopicPartition(topic, partition), 0, record -> {
            if (record.value() != null && signer.isGenuine(record)) {
                reader.accept(record.value());
            } else {
                forged.incrementAndGet();
            }
            return true;
        });
        if (forged.get() > 0) {
            LOG.warn("Ignored {} records in {}-{} that were not signed with this secret", forged, topic, partition);
        }
    }

    /** Does not wait. A cut that fails only leaves the log longer until the next. */
    public void cutCheckpoints(long before) {
        var unused = cut(broker, new TopicPartition(topic, CHECKPOINTS), before);
    }

    static Future<?> cut(Broker broker, TopicPartition partition, long before) {
        return broker.admin()
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(before)))
                .all();
    }

    /** Removes the blocks of a log that has no checkpoint. */
    public void clearBlocks(int shards) {
        for (int shard = 0; shard < shards; shard++) {
            var partition = new TopicPartition(topic, partitionOf(shard));
            broker.topics().await(cut(broker, partition, broker.topics().writtenEnd(partition)));
        }
    }
}
