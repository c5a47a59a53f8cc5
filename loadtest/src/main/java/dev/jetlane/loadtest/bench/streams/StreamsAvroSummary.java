package dev.jetlane.loadtest.bench.streams;

import dev.jetlane.loadtest.load.AvroReadings;
import java.io.IOException;

/** The machine summary in Kafka Streams, from readings in Avro. */
public final class StreamsAvroSummary {
    private StreamsAvroSummary() {}

    public static void main(String[] arguments) throws IOException {
        StreamsSummary.run(arguments, StreamsRun.binary(reading -> AvroReadings.write(1, reading), AvroReadings::read));
    }
}
