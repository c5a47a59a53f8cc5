package dev.jetlane.views.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.operator.Output;
import dev.jetlane.engine.shard.Commit;
import dev.jetlane.engine.stored.Block;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.state.Broker;
import dev.jetlane.state.FencedProducer;
import dev.jetlane.state.Signer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Writes a view's log, and whatever must be published with it, in transactions. One thread at a time. */
public final class ViewLogWriter implements AutoCloseable {
    private static final byte[] BLOCK = {'b'};
    private static final byte[] CHECKPOINT = {'c'};

    private final Broker broker;
    private final String topic;
    private final Signer signer;
    private final RecordCodec records;
    private final FencedProducer producer;

    /** By shard, the first block of the copy of its entries that is being written. */
    private final Map<Integer, Future<RecordMetadata>> copies = new HashMap<>();

    private final List<Future<RecordMetadata>> wholeCopies = new ArrayList<>();

    ViewLogWriter(Broker broker, String topic, FencedProducer producer) {
        this.broker = broker;
        this.topic = topic;
        this.signer = broker.signer(topic);
        this.producer = producer;
        this.records = broker.records();
    }

    public void write(Commit.ShardWrite write) {
        for (Block block : write.blocks()) {
            Future<RecordMetadata> sent = write(block);
            if (write.beginsCopy() && block.index() == 0) {
                copies.put(write.shard(), sent);
            }
        }
        if (write.endsCopy()) {
            wholeCopies.add(requireNonNull(copies.remove(write.shard())));
        }
        write.changes().outputs().forEach(this::publish);
    }

    @CanIgnoreReturnValue
    public Future<RecordMetadata> write(Block block) {
        return producer.send(signer.sign(ViewLog.partitionOf(block.shard()), BLOCK, block.write()));
    }

    /** It is stamped with the present: with its slice's time, the result of an old backlog would fall to retention at once. */
    public void publish(Output output) {
        // A command's event is read back as its class, so a schema's conversions must not come between.
        RecordCodec codec = output.headers().containsKey(AskedCommand.NAME_HEADER) ? RecordCodec.PLAIN : records;
        var record = new ProducerRecord<>(
                output.topic(),
                null,
                output.timestamp(),
                codec.writeKey(output.topic(), output.key()),
                codec.writeValue(output.topic(), output.value()));
        output.headers().forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        send(record);
    }

    public void send(ProducerRecord<byte[], byte[]> record) {
        producer.send(record);
    }

    /** Commits with no checkpoint, for work that may be done again. */
    public void commitSoFar() {
        producer.commit();
    }

    /**
     * Commits all that was written, with its checkpoint.
     *
     * @return the checkpoint's offset
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A cut that fails only leaves the log longer until the next.
    public long commit(Checkpoint checkpoint) {
        Future<RecordMetadata> sent = producer.send(signer.sign(ViewLog.CHECKPOINTS, CHECKPOINT, checkpoint.write()));
        producer.commit();
        for (Future<RecordMetadata> copy : wholeCopies) {
            RecordMetadata first = broker.topics().await(copy);
            ViewLog.cut(broker, new TopicPartition(topic, first.partition()), first.offset());
        }
        wholeCopies.clear();
        return broker.topics().await(sent).offset();
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        producer.close();
    }
}
