package dev.jetlane.loadtest.bench.subscribe;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.BytesDeserializer;
import org.apache.kafka.common.utils.Bytes;

/** The baseline: Confluent's parallel consumer in key order. It runs with Kafka's 3.9 client and none of Jetlane. */
public final class ParallelConsumerSide {
    private ParallelConsumerSide() {}

    /** Takes the number of messages, the number of rounds, the broker's address, a batch size and a buffer size. */
    public static void main(String[] arguments) {
        for (int number = 1; number <= Integer.parseInt(arguments[1]); number++) {
            var round = new Round(Integer.parseInt(arguments[0]));
            Map<String, Object> settings = Map.of(
                    "bootstrap.servers",
                    arguments[2],
                    "group.id",
                    UUID.randomUUID().toString(),
                    "enable.auto.commit",
                    false,
                    "auto.offset.reset",
                    "earliest",
                    "max.poll.records",
                    2000,
                    "receive.buffer.bytes",
                    -1);
            // It groups by the key's equals, which a byte array does not have.
            ParallelConsumerOptions<Bytes, byte[]> options = ParallelConsumerOptions.<Bytes, byte[]>builder()
                    .consumer(new KafkaConsumer<>(settings, new BytesDeserializer(), new ByteArrayDeserializer()))
                    .ordering(ParallelConsumerOptions.ProcessingOrder.KEY)
                    .maxConcurrency(Round.CONSUMERS)
                    .batchSize(Integer.parseInt(arguments[3]))
                    .messageBufferSize(Integer.parseInt(arguments[4]))
                    .build();
            try (ParallelStreamProcessor<Bytes, byte[]> processor =
                    ParallelStreamProcessor.createEosStreamProcessor(options)) {
                processor.subscribe(List.of(Round.TOPIC));
                processor.poll(batch -> batch.forEach(record -> round.handle(record.value())));
                round.finish(number);
            }
        }
    }
}
