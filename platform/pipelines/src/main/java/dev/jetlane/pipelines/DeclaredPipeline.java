package dev.jetlane.pipelines;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import dev.jetlane.api.Topic;
import dev.jetlane.api.spec.Names;
import dev.jetlane.internals.PipelineGraph;
import dev.jetlane.jet.JetPipeline;
import dev.jetlane.refusal.Refused;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A jar's pipeline, built once to learn what it touches.
 *
 * @param settings those of the deploy that it reads
 * @param topics to be created where they are missing
 */
public record DeclaredPipeline(
        String name,
        String version,
        JetPipeline code,
        Map<String, String> settings,
        List<Topic> topics,
        PipelineShape shape) {

    /** Each processor has a thread, so a stage that wants more of them says so itself. */
    private static final int PARALLELISM = Math.min(4, Runtime.getRuntime().availableProcessors());

    /** Throws {@link IllegalArgumentException}, naming the cause, for a pipeline that cannot work. */
    public static DeclaredPipeline of(JetPipeline code, Map<String, String> settings) {
        String name = Names.requireName("Pipeline", requireNonNull(code.name(), "name() is null"));
        String version = Names.requireVersion(name, requireNonNull(code.version(), "version() is null"));
        var context = new BuildContext(settings);
        try {
            PipelineGraph graph = graph(code, context);
            var shape = new PipelineShape(
                    union(context.topicsRead, graph.topicsRead()),
                    union(context.topicsWritten, graph.topicsWritten()),
                    graph.structuresWritten(),
                    graph.journalsRead(),
                    List.copyOf(context.views),
                    graph.hasState());
            return new DeclaredPipeline(name, version, code, Map.copyOf(context.asked), context.topics(), shape);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The pipeline %s %s cannot be built: %s".formatted(name, version, e.getMessage()), e);
        }
    }

    /** Refuses a pipeline whose job this member would not take. */
    public void check(HazelcastInstance member) {
        for (String map : shape.journals()) {
            if (!member.getConfig().findMapConfig(map).getEventJournalConfig().isEnabled()) {
                throw Refused.invalid(
                        "The pipeline %s %s reads the journal of '%s', but only maps whose names end in '_request' have one",
                        name, version, map);
            }
        }
        try {
            withJar(() -> {
                PipelineGraph.checkTravels(dag(new PipelineId(name, version, 0)), member);
                return this;
            });
        } catch (HazelcastSerializationException | SecurityException e) {
            throw Refused.invalid(
                    "The pipeline %s %s holds an object that members may not read; make it in a stage's service: %s",
                    name, version, e.getMessage());
        }
    }

    /** A fresh definition of its job. */
    DAG dag(PipelineId id) {
        return withJar(
                () -> graph(code, new BuildContext(settings)).supervised(new BrokerPolicy(id, shape.rebuilds())));
    }

    private <T> T withJar(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(code.getClass().getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static PipelineGraph graph(JetPipeline code, BuildContext context) {
        var pipeline = code.build(context);
        if (pipeline == null || pipeline.isEmpty()) {
            throw new IllegalArgumentException("It has no stage");
        }
        return new PipelineGraph(pipeline, PARALLELISM);
    }

    private static List<String> union(Collection<String> some, Collection<String> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
    }
}
