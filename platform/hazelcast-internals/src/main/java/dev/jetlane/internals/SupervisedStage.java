package dev.jetlane.internals;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.impl.processor.ProcessorWrapper;
import com.hazelcast.jet.kafka.impl.StreamKafkaP;
import com.hazelcast.jet.kafka.impl.WriteKafkaP;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One processor of a user's pipeline, on a thread of its own. One of Jet's Kafka connectors follows the policy. */
final class SupervisedStage extends ProcessorWrapper {
    private final KafkaPolicy policy;
    private @Nullable BookmarkedConsumer consumer;
    private Map<TopicPartition, Long> inSnapshot = Map.of();

    SupervisedStage(Processor stage, KafkaPolicy policy) {
        super(stage);
        this.policy = policy;
        Processor inner = stage;
        while (inner instanceof ProcessorWrapper wrapper) {
            inner = wrapper.getWrapped();
        }
        if (inner instanceof StreamKafkaP) {
            adaptSource(inner);
        } else if (inner instanceof WriteKafkaP) {
            adaptSink(inner);
        }
    }

    private void adaptSource(Processor source) {
        var field = new PrivateField<FunctionEx<Context, Consumer<?, ?>>>(StreamKafkaP.class, "kafkaConsumerFn");
        FunctionEx<Context, Consumer<?, ?>> connect = field.get(source);
        field.set(source, context -> {
            var made = new BookmarkedConsumer(connect.apply(context), policy.bookmarks(context));
            consumer = made;
            return made.asConsumer();
        });
    }

    /** The sink's transactions reflect into an older Kafka client, and may lose records on ours. */
    private void adaptSink(Processor sink) {
        new PrivateField<Boolean>(WriteKafkaP.class, "exactlyOnce").set(sink, false);
        var field = new PrivateField<Function<Object, ProducerRecord<?, ?>>>(WriteKafkaP.class, "toRecordFn");
        field.set(sink, field.get(sink).andThen(record -> {
            policy.checkWritable(record.topic());
            return record;
        }));
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public void restoreFromSnapshot(Inbox inbox) {
        if (consumer != null) {
            consumer.restoring();
        }
        super.restoreFromSnapshot(inbox);
    }

    /** The source emits all that it has polled before it saves, so the consumer's positions are the snapshot's. */
    @Override
    public boolean saveToSnapshot() {
        if (consumer != null) {
            inSnapshot = consumer.positions();
        }
        return super.saveToSnapshot();
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        if (consumer != null && success) {
            consumer.bookmark(inSnapshot);
        }
        return super.snapshotCommitFinish(success);
    }
}
