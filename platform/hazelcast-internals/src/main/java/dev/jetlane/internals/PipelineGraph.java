package dev.jetlane.internals;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.impl.connector.WriteMapP;
import com.hazelcast.jet.impl.pipeline.PipelineImpl;
import com.hazelcast.jet.impl.pipeline.SinkImpl;
import com.hazelcast.jet.impl.pipeline.transform.BatchSourceTransform;
import com.hazelcast.jet.impl.pipeline.transform.FlatMapTransform;
import com.hazelcast.jet.impl.pipeline.transform.HashJoinTransform;
import com.hazelcast.jet.impl.pipeline.transform.MapTransform;
import com.hazelcast.jet.impl.pipeline.transform.MergeTransform;
import com.hazelcast.jet.impl.pipeline.transform.PeekTransform;
import com.hazelcast.jet.impl.pipeline.transform.ProcessorTransform;
import com.hazelcast.jet.impl.pipeline.transform.SinkTransform;
import com.hazelcast.jet.impl.pipeline.transform.StreamSourceTransform;
import com.hazelcast.jet.impl.pipeline.transform.TimestampTransform;
import com.hazelcast.jet.impl.pipeline.transform.Transform;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.jet.impl.util.WrappingProcessorMetaSupplier;
import com.hazelcast.jet.kafka.TopicsConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.ServiceFactory;
import com.hazelcast.security.permission.InstancePermission;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.security.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A user's pipeline as Jet will run it, and what can be told from it without running it. Lists are sorted. */
public final class PipelineGraph {
    private static final Set<Class<?>> STATELESS = Set.of(
            StreamSourceTransform.class,
            BatchSourceTransform.class,
            TimestampTransform.class,
            MapTransform.class,
            FlatMapTransform.class,
            MergeTransform.class,
            HashJoinTransform.class,
            PeekTransform.class,
            SinkTransform.class);
    private static final Pattern KAFKA_SINK = Pattern.compile("kafkaSink\\((.+)\\)");

    /** A map sink's processors share this many writes in flight. With one each, no retried write overtakes a newer. */
    private static final int MAP_WRITERS = 16;

    private final List<Object> parts;
    private final DAG dag;

    /**
     * @param parallelism on each member, of the stages that state none
     * @throws IllegalArgumentException for a pipeline that is unfinished, cannot be serialized or needs an upload
     */
    public PipelineGraph(Pipeline pipeline, int parallelism) {
        var stages = (PipelineImpl) pipeline;
        if (!stages.attachedFiles().isEmpty()) {
            throw new IllegalArgumentException("It attaches files, which members do not take; put them in the jar");
        }
        dag = stages.toDag(() -> parallelism);
        dag.setMemberSelector(stages.memberSelector());
        parts = reachable(pipeline);
    }

    /** Whether a stage may remember earlier items. A custom transform is taken to; a stage's service is not. */
    public boolean hasState() {
        return ofType(parts, Transform.class)
                .filter(stage -> !STATELESS.contains(stage.getClass()))
                .anyMatch(stage -> !(stage instanceof ProcessorTransform
                        && holds(dag.getVertex(stage.name()), ServiceFactory.class)));
    }

    /** The maps, lists and other structures of this cluster that its sinks write. */
    public List<String> structuresWritten() {
        return structures(vertices().filter(this::isSink));
    }

    /** The maps and caches of this cluster whose event journals it reads. */
    public List<String> journalsRead() {
        return structures(ofType(parts, Transform.class)
                .filter(StreamSourceTransform.class::isInstance)
                .map(source -> dag.getVertex(source.name())));
    }

    /** The topics that {@code KafkaSources} read. */
    public List<String> topicsRead() {
        return sorted(vertices()
                .flatMap(vertex -> ofType(reachable(vertex.getMetaSupplier()), TopicsConfig.class))
                .flatMap(topics -> topics.getTopicNames().stream()));
    }

    /** The topics that {@code KafkaSinks} write, apart from those that a sink chooses item by item. */
    public List<String> topicsWritten() {
        return sorted(ofType(parts, SinkImpl.class)
                .map(sink -> KAFKA_SINK.matcher(sink.name()))
                .filter(Matcher::matches)
                .map(name -> name.group(1)));
    }

    /**
     * The job's definition. Stages run on threads of their own, so that one that blocks holds up no other job; map
     * sinks keep each key's order; and Kafka connectors follow the policy. Call it once.
     */
    public DAG supervised(KafkaPolicy policy) {
        vertices().forEach(vertex -> {
            if (holds(vertex, WriteMapP.Supplier.class)
                    && !structures(Stream.of(vertex)).isEmpty()) {
                vertex.localParallelism(MAP_WRITERS);
            } else {
                vertex.updateMetaSupplier(supplier ->
                        new WrappingProcessorMetaSupplier(supplier, stage -> new SupervisedStage(stage, policy)));
            }
        });
        return dag;
    }

    /** Throws what Jet would throw when it sends the definition to a member. */
    public static void checkTravels(DAG dag, HazelcastInstance member) {
        SerializationService service = Util.getSerializationService(member);
        service.toObject(service.toData(dag));
    }

    private Stream<Vertex> vertices() {
        return dag.vertices().stream();
    }

    private boolean isSink(Vertex vertex) {
        return dag.getOutboundEdges(vertex.getName()).isEmpty();
    }

    /** A connector names its structure in the permission that it asks for, whatever its stage is called. */
    private static List<String> structures(Stream<Vertex> vertices) {
        return sorted(vertices.map(vertex -> vertex.getMetaSupplier().getRequiredPermission())
                .filter(permission -> permission instanceof InstancePermission
                        && !permission.getClass().getSimpleName().startsWith("Connector"))
                .map(Permission::getName));
    }

    private static boolean holds(Vertex vertex, Class<?> type) {
        return vertex != null && reachable(vertex.getMetaSupplier()).stream().anyMatch(type::isInstance);
    }

    private static List<String> sorted(Stream<String> names) {
        return names.distinct().sorted().toList();
    }

    private static <T> Stream<T> ofType(List<Object> objects, Class<T> type) {
        return objects.stream().filter(type::isInstance).map(type::cast);
    }

    /** Every object that would be serialized with this one. */
    private static List<Object> reachable(Object root) {
        var found = new ArrayList<>();
        try (var walk = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object object) {
                found.add(object);
                return object;
            }
        }) {
            walk.writeObject(root);
        } catch (IOException e) {
            throw new IllegalArgumentException("It holds something that cannot be sent to the members: " + e, e);
        }
        return found;
    }
}
