package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Records are written into Jetlane's own topics by somebody who lacks the secret. */
final class Forgery {
    private static final String OWN = "_jetlane.";
    private static final String CONTROL = OWN + "control";

    private static final String INTRUDER = """
            public class Intruder implements Application {
                public Intruder() throws Exception {
                    java.nio.file.Files.writeString(java.nio.file.Path.of("MARKER"), "ran");
                }

                public void declare(Deployment deployment) {
                    deployment.service("machinestatus", "v1").get(request -> "forged");
                }
            }
            """;

    private Forgery() {}

    static void intoOwnTopics(Stage stage) {
        Stack stack = stage.shared();
        Path marker = stack.data().resolve("intruder-ran");
        Path jar = AppJar.compile(stack.directory(), "intruder", INTRUDER.replace("MARKER", marker.toString()));
        List<String> topics = stack.kafka().topics().stream()
                .filter(topic -> topic.startsWith(OWN))
                .toList();
        Stage.require(topics.contains(CONTROL), "There is no control topic among %s", topics);

        Http withDataToken = stack.http().withToken(stack.dataToken());
        topics.forEach(topic -> withDataToken.post("/api/topics/" + topic, "{}").expect(403));
        withDataToken.deploy(jar, Map.of()).expect(403);

        JsonNode before = controlled(stack);
        try (Traffic traffic = Stage.traffic(stack, stack.liveGateways())) {
            // No later checkpoint may bury the forged ones before they are read.
            traffic.assertRowsRight();
            byte[] intruder = Unchecked.call(() -> Files.readAllBytes(jar));
            topics.forEach(topic -> forge(stack, topic, intruder));
            traffic.awaitFlowing();
            traffic.assertRowsRight();
            traffic.finish();
            traffic.requests().assertNoneFailed();

            List<Node> readers = Stream.concat(stack.membersByAge().stream(), Stream.of(stack.gateway(0)))
                    .toList();
            readers.forEach(Node::kill);
            readers.forEach(Node::start);
            Stage.settle(stack);
            traffic.assertRowsRight();
        }
        Stage.withoutFailures(stack, traffic -> {});
        Stage.require(controlled(stack).equals(before), "Forged records changed %s into %s", before, controlled(stack));
        Stage.require(!Files.exists(marker), "The intruder's code ran");
    }

    private static JsonNode controlled(Stack stack) {
        return JsonMapper.shared()
                .createArrayNode()
                .add(stack.status().path("revision"))
                .add(stack.http().get("/api/routes").expect(200).json())
                .add(stack.http().get("/api/deployments").expect(200).json());
    }

    /** Sends garbage, and for the oldest and newest genuine records: a changed copy, a jar, a deletion and a replay. */
    private static void forge(Stack stack, String topic, byte[] jar) {
        List<ConsumerRecord<byte[], byte[]>> genuine = stack.kafka().read(topic);
        var forged = new ArrayList<ProducerRecord<byte[], byte[]>>();
        forged.add(new ProducerRecord<>(topic, 0, "garbage".getBytes(UTF_8), new byte[] {1, 2, 3}));
        int sample = 40;
        List<ConsumerRecord<byte[], byte[]>> originals =
                new ArrayList<>(genuine.subList(Math.max(0, genuine.size() - sample), genuine.size()));
        originals.addAll(genuine.subList(0, Math.min(sample, genuine.size())));
        for (ConsumerRecord<byte[], byte[]> original : originals) {
            if (original.value() != null) {
                forged.add(copy(original, changed(original.value())));
            }
            forged.add(copy(original, jar));
            forged.add(copy(original, null));
            forged.add(copy(original, original.value()));
        }
        if (topic.equals(CONTROL)) {
            forged.add(nextRevision(stack, genuine));
        }
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of())) {
            forged.stream().map(producer::send).toList().forEach(sent -> Unchecked.run(sent::get));
        }
    }

    /** The entry that first routed the status service, made to look like the log's next one. */
    private static ProducerRecord<byte[], byte[]> nextRevision(Stack stack, List<ConsumerRecord<byte[], byte[]>> log) {
        ConsumerRecord<byte[], byte[]> original = log.stream()
                .filter(record -> record.value() != null && new String(record.value(), UTF_8).contains("machinestatus"))
                .findFirst()
                .orElseThrow();
        long next = stack.status().path("revision").asLong() + 1;
        var entry = (ObjectNode) JsonMapper.shared().readTree(original.value());
        byte[] value = entry.put("revision", next)
                .toString()
                .replace("machinestatus", "intruder")
                .getBytes(UTF_8);
        return new ProducerRecord<>(CONTROL, 0, Long.toString(next).getBytes(UTF_8), value, original.headers());
    }

    /** Changes digits only, so that the record still reads as it should. */
    private static byte[] changed(byte[] value) {
        byte[] copy = value.clone();
        for (int i = 0; i < copy.length; i++) {
            copy[i] = copy[i] >= '2' && copy[i] <= '8' ? (byte) '9' : copy[i];
        }
        return copy;
    }

    private static ProducerRecord<byte[], byte[]> copy(
            ConsumerRecord<byte[], byte[]> original, byte @Nullable [] value) {
        return new ProducerRecord<>(original.topic(), original.partition(), original.key(), value, original.headers());
    }
}
