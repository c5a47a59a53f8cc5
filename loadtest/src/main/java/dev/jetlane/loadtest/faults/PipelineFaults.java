package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Jet pipelines through {@code kill -9} of the master, of the other member, and of both. */
final class PipelineFaults {
    private static final int MACHINES = 200;
    private static final int ROUND = 20_000;
    private static final String IMPORTS = """
            package app;
            import com.hazelcast.jet.aggregate.AggregateOperations;
            import com.hazelcast.jet.pipeline.*;
            import dev.jetlane.jet.*;
            """;
    private static final String BUSIEST = IMPORTS + """
            public final class Busiest implements JetPipeline {
                public record Reading(String serialNum, int number) {}
                public String name() { return "busiest"; }
                public Pipeline build(PipelineContext context) {
                    Pipeline pipeline = Pipeline.create();
                    pipeline.readFrom(context.source("readings", Reading.class)).withoutTimestamps()
                            .groupingKey(Reading::serialNum).rollingAggregate(AggregateOperations.counting())
                            .writeTo(Sinks.map("readings_by_machine"));
                    return pipeline;
                }
            }
            """;
    private static final String COPY = IMPORTS + """
            public final class Copy implements JetPipeline {
                public String name() { return "copy"; }
                public Pipeline build(PipelineContext context) {
                    Pipeline pipeline = Pipeline.create();
                    pipeline.readFrom(context.source("readings", Busiest.Reading.class)).withoutTimestamps()
                            .map(Busiest.Reading::number)
                            .writeTo(context.sink("numbers"));
                    return pipeline;
                }
            }
            """;

    private final Stack stack;
    private int published;

    private PipelineFaults(Stack stack) {
        this.stack = stack;
    }

    /** Counts stay exact throughout. The copy loses nothing, and repeats nothing where it had caught up. */
    static void killEachAndBoth(Stage stage) {
        Stack stack = stage.own(builder -> builder.members(2).start());
        stack.kafka().createTopic("readings", 4);
        stack.deploy(AppJar.compile(stack.directory(), "pipelines", BUSIEST, COPY));
        var run = new PipelineFaults(stack);
        for (int age = 0; age < 2; age++) {
            Stage.settle(stack);
            run.publish();
            run.awaitExact();
            long job = run.jobId();
            Node victim = stack.membersByAge().get(age);
            run.publish();
            victim.kill();
            run.publish();
            int copies = run.awaitExact();
            Stage.require(run.jobId() == job, "The job was replaced, and did not go on from its snapshot");
            Stage.note(
                    "%s killed: exact over %d events; %d copied twice so far",
                    age == 0 ? "master" : "other member", run.published, copies - run.published);
            Stage.startMember(stack);
        }

        int repeats = run.awaitExact() - run.published;
        stack.members().stream().filter(Node::isAlive).forEach(Node::kill);
        run.publish();
        Stage.startMember(stack);
        int repeatsAfter = run.awaitExact() - run.published;
        Stage.require(repeatsAfter == repeats, "The full restart copied %d events again", repeatsAfter - repeats);
        Stage.note("both killed: exact over %d events; none copied again", run.published);
        stage.clear();
    }

    private void publish() {
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of())) {
            for (int end = published + ROUND; published < end; published++) {
                String json = "{\"serialNum\":\"M%d\",\"number\":%d}".formatted(published % MACHINES, published);
                var unused = producer.send(new ProducerRecord<>("readings", published % 4, null, json.getBytes(UTF_8)));
            }
        }
    }

    /** Returns how many records the copy holds. */
    private int awaitExact() {
        Wait.until(
                "the pipelines to catch up",
                () -> stack.status()
                        .path("pipelines")
                        .valueStream()
                        .allMatch(pipeline -> pipeline.path("lag").asLong(-1) == 0
                                && pipeline.path("state").asString().equals("running")));
        Map<String, Long> right = IntStream.range(0, MACHINES)
                .boxed()
                .collect(Collectors.toMap(machine -> "M" + machine, machine -> (long) published / MACHINES));
        try (ClusterClient client = ClusterClient.of(stack)) {
            Wait.until(
                    "every count to be right",
                    () -> right.equals(new HashMap<>(client.hazelcast().<String, Long>getMap("readings_by_machine"))));
        }
        List<String> numbers = stack.kafka().read("numbers").stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
        long distinct = numbers.stream().distinct().count();
        Stage.require(distinct == published, "The copy has %d of %d events", distinct, published);
        return numbers.size();
    }

    private long jobId() {
        try (ClusterClient client = ClusterClient.of(stack)) {
            return client.hazelcast().getJet().getJob("pipeline busiest v1").getId();
        }
    }
}
