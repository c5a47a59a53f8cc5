package dev.jetlane.views.job;

import com.hazelcast.config.Config;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.config.EdgeConfig;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.pipeline.ServiceFactories;
import dev.jetlane.internals.CoreProcessors;
import dev.jetlane.views.layout.SpecSource;
import dev.jetlane.views.layout.ViewLayout;

/** Builds a view's job. */
public final class ViewJob {
    /** Jet parks a source whose queue is full for up to 5 ms, and the queue must last that long. */
    private static final int QUEUE_SIZE = 16_384;

    private static final int DECODE_BATCH = 4096;

    private ViewJob() {}

    public static void configure(Config member) {
        member.getSerializationConfig()
                .addSerializerConfig(new SerializerConfig()
                        .setTypeClass(RoutedItem.class)
                        .setImplementation(new RoutedItemSerializer()));
    }

    /**
     * It restores itself from the broker, so it needs no snapshots. Submit it with auto-scaling off, and submit a fresh one
     * after any failure or change of members.
     */
    public static DAG dag(ViewLayout layout, SpecSource code, int members) {
        // Reading, decoding and folding each have a thread, so one of each keeps two cores busy.
        int parallelism = Math.max(
                1,
                Math.min(
                        Runtime.getRuntime().availableProcessors() / 2,
                        layout.partitions().size() / members));
        var dag = new DAG();
        Vertex fold = dag.newVertex("fold into " + layout.id().mapName(), () -> new FoldProcessor(layout, code))
                .localParallelism(parallelism);
        for (int input = 0; input < layout.sources().size(); input++) {
            String topic = layout.sources().get(input).name();
            Vertex read = dag.newVertex("read " + topic, reader(layout, input)).localParallelism(parallelism);
            Vertex decode = dag.newVertex("decode " + topic, decoder(layout, code, input))
                    .localParallelism(parallelism);
            dag.edge(Edge.between(read, decode).isolated().setConfig(new EdgeConfig().setQueueSize(QUEUE_SIZE)));
            dag.edge(Edge.from(decode)
                    .to(fold, input)
                    .<RoutedItem, RoutedItem>partitioned(FunctionEx.identity(), (item, partitions) -> item.route())
                    .distributed()
                    .setConfig(new EdgeConfig().setQueueSize(QUEUE_SIZE)));
        }
        return dag;
    }

    private static ProcessorSupplier reader(ViewLayout layout, int input) {
        return CoreProcessors.readKafka(
                layout.sources().get(input).name(), context -> SourceConsumer.open(context, layout, input));
    }

    private static ProcessorSupplier decoder(ViewLayout layout, SpecSource code, int input) {
        return CoreProcessors.mapBatchesAsync(
                ServiceFactories.nonSharedService(
                        context -> new DecodeService(context, layout, code, input), DecodeService::close),
                DECODE_BATCH,
                DecodeService::decode);
    }
}
