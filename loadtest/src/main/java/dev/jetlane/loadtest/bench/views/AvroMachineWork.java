package dev.jetlane.loadtest.bench.views;

import dev.jetlane.loadtest.bench.streams.StreamsAvroSummary;
import dev.jetlane.loadtest.load.AvroReadings;
import dev.jetlane.loadtest.stack.RegistryServer;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;

/** The machine summary, from readings in a registered Avro schema. The application is the same. */
final class AvroMachineWork extends MachineWork {
    private int schemaId;

    @Override
    public Stack start(StackBuilder builder) {
        var registry = new RegistryServer();
        Stack stack = builder.env("JETLANE_SCHEMA_REGISTRY", registry.url()).start();
        registry.start(stack);
        schemaId = registry.registerAvro(topic() + "-value", AvroReadings.SCHEMA);
        return stack;
    }

    @Override
    public byte[] value(int key, int round) {
        return AvroReadings.write(schemaId, reading(key, round));
    }

    @Override
    public Class<?> baseline() {
        return StreamsAvroSummary.class;
    }
}
