package dev.jetlane.views;

import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Records;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.Signer;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.fold.Entry;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Starts a new version of a view from an old one's rows, states and positions. Running it again starts over. */
final class CarryOver {
    private static final int ENTRIES_PER_COMMIT = 20_000;

    private final Broker broker;
    private final ViewId from;
    private final ViewId to;
    private final ViewSpec<?, ?> spec;

    CarryOver(Broker broker, ViewId from, ViewId to, ViewSpec<?, ?> spec) {
        this.broker = broker;
        this.from = from;
        this.to = to;
        this.spec = spec;
    }

    void run() {
        Namespace namespace = broker.namespace();
        Optional<TopicInfo> state = broker.topics().describe(from.stateTopic(namespace));
        if (state.isEmpty()) {
            return;
        }
        int shards = state.get().partitions();
        if (ViewTopics.ensureOwn(broker, to, shards) != shards) {
            throw new IllegalStateException("Version %s has begun to build already".formatted(to.version()));
        }
        // All are claimed before any is read, so that the copies of shards that forward to one another agree.
        try (var owned = new Owned()) {
            List<ShardLog> logs = IntStream.range(0, shards)
                    .mapToObj(shard ->
                            owned.keep(ShardLog.claim(broker, state.get().name(), shard)))
                    .toList();
            for (int shard = 0; shard < shards; shard++) {
                try (ShardLog target = ShardLog.claim(broker, to.stateTopic(namespace), shard)) {
                    copy(logs.get(shard), target, shard);
                }
            }
        }
    }

    private void copy(ShardLog source, ShardLog target, int shard) {
        var entries = new HashMap<ByteBuffer, byte @Nullable []>();
        source.restore((key, value) -> entries.put(ByteBuffer.wrap(key), value));
        byte[] stored = entries.remove(ByteBuffer.wrap(Checkpoint.LOG_KEY));
        UnaryOperator<byte[]> convert = Entry.converter(spec, new Binding());
        int count = 0;
        for (Map.Entry<ByteBuffer, byte @Nullable []> entry : entries.entrySet()) {
            byte[] value = entry.getValue();
            if (value != null) {
                target.put(bytes(entry.getKey()), convert.apply(value));
                if (++count % ENTRIES_PER_COMMIT == 0) {
                    target.commit();
                }
            }
        }
        Checkpoint checkpoint = stored == null ? null : Checkpoint.read(stored);
        copyForwards(target, shard, checkpoint == null ? 0 : checkpoint.forwardPosition);
        if (checkpoint != null) {
            checkpoint.forwardPosition = 0;
            target.put(Checkpoint.LOG_KEY, checkpoint.write());
        }
        target.commit();
    }

    private void copyForwards(ShardLog target, int shard, long position) {
        String topic = from.forwardTopic(broker.namespace());
        Signer old = broker.signer(topic);
        Signer fresh = broker.signer(to.forwardTopic(broker.namespace()));
        Records.read(broker, new TopicPartition(topic, shard), position, record -> {
            if (old.isGenuine(record)) {
                target.send(fresh.sign(shard, record.key(), record.value()));
            }
            return true;
        });
    }

    private static byte[] bytes(ByteBuffer key) {
        byte[] bytes = new byte[key.remaining()];
        key.duplicate().get(bytes);
        return bytes;
    }
}
