package dev.jetlane.internals;

import com.hazelcast.function.BiFunctionEx;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.Traversers;
import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.impl.processor.AsyncTransformUsingServiceBatchedP;
import com.hazelcast.jet.kafka.impl.StreamKafkaP;
import com.hazelcast.jet.pipeline.ServiceFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Two of Jet's own processors that its Core API does not offer in the form needed. */
public final class CoreProcessors {
    /** One batch is being mapped while the one before is emitted. */
    private static final int BATCHES_AT_ONCE = 2;

    private CoreProcessors() {}

    /**
     * Jet's Kafka source around a consumer of the caller's own; it emits each record as it is. It asks the consumer for the
     * topic's partitions, assigns partition p to the processor p modulo their number, polls with no timeout, and closes it.
     * It neither seeks nor commits.
     */
    public static ProcessorSupplier readKafka(
            String topic,
            FunctionEx<Processor.Context, org.apache.kafka.clients.consumer.Consumer<byte[], byte[]>> consumer) {
        return ProcessorSupplier.of(() -> new StreamKafkaP<byte[], byte[], ConsumerRecord<byte[], byte[]>>(
                consumer, List.of(topic), record -> record, EventTimePolicy.noEventTime()));
    }

    /** The processor behind {@code mapUsingServiceAsyncBatched}. It keeps the order of the batches, and of their items. */
    public static <C, S, T, R> ProcessorSupplier mapBatchesAsync(
            ServiceFactory<C, S> service, int maxBatch, BiFunctionEx<S, List<T>, CompletableFuture<List<R>>> map) {
        return AsyncTransformUsingServiceBatchedP.<C, S, T, R>supplier(
                service,
                BATCHES_AT_ONCE,
                maxBatch,
                (own, batch) -> map.apply(own, batch).thenApply(Traversers::traverseIterable));
    }
}
