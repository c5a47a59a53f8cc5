package dev.jetlane.loadtest.outside;

import dev.jetlane.loadtest.stack.Checkout;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.RegistryServer;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Sends values as Confluent's own serializers write them. */
record OutsideProducer(Stack stack, RegistryServer registry) {
    /** Registers the schema. The job's other fields are as {@code serialize.js} describes them. */
    List<byte[]> serialize(String subject, String type, String schema, String otherFields) {
        var job = (ObjectNode) JsonMapper.shared().readTree(("{" + otherFields + "}").replace('\'', '"'));
        job.put("subject", subject).put("schemaType", type).put("schema", schema.replace('\'', '"'));
        Path file = Unchecked.call(() -> Files.writeString(stack.directory().resolve("job.json"), job.toString()));
        return Command.run(
                        "node",
                        Checkout.root().resolve("loadtest/outside/serialize.js").toString(),
                        registry.url(),
                        file.toString())
                .succeeded()
                .lines()
                .map(Base64.getDecoder()::decode)
                .toList();
    }

    void send(String topic, byte[] key, List<byte[]> values) {
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of())) {
            values.forEach(value -> Unchecked.run(() ->
                    producer.send(new ProducerRecord<>(topic, 0, key, value)).get()));
        }
    }
}
