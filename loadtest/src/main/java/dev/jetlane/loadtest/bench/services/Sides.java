package dev.jetlane.loadtest.bench.services;

import dev.jetlane.broker.FreePorts;
import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.Summary;
import dev.jetlane.loadtest.stack.Stack;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Starts each side of the comparison with two members that hold the {@link Shop}'s rows. */
final class Sides {
    /** What the launcher gives Jetlane's own processes on a small machine. */
    static final List<String> JVM = List.of(
            "-XX:+UseParallelGC",
            "-XX:GCTimeRatio=19",
            "-XX:MetaspaceSize=256m",
            "--add-modules=java.se",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");

    private static final String PROFILES = "machine_profiles";

    private Sides() {}

    /** Jetlane with default settings. The rows get into its views the ordinary way, as events. */
    static void fill(Stack stack, Shop shop) {
        stack.deployModules("telemetry-pipeline", "status-service-v2");
        publish(
                stack,
                PROFILES,
                shop.machines.stream().map(machine -> JsonMapper.shared().writeValueAsString(machine.profile())));
        publish(
                stack,
                Reading.TOPIC,
                shop.machines.stream()
                        .flatMap(machine -> machine.readings().stream())
                        .map(Reading::json));
        stack.awaitCaughtUp(PROFILES);
        stack.awaitCaughtUp(Summary.VIEW);
    }

    /** Starts the plain design's members, and returns their addresses, separated by commas. */
    static String startPlain(Stack stack) {
        int port = FreePorts.take(2);
        String addresses = "127.0.0.1:%d,127.0.0.1:%d".formatted(port, port + 1);
        stack.startJava("plain-member-1", JVM, PlainMember.class, "" + port, addresses)
                .awaitLog("^Joined");
        stack.startJava("plain-member-2", JVM, PlainMember.class, "" + (port + 1), addresses)
                .awaitLog("^Serving");
        return addresses;
    }

    private static void publish(Stack stack, String topic, Stream<String> lines) {
        stack.http()
                .post("/api/topics/" + topic + "?key=serialNum", lines.collect(Collectors.joining("\n")))
                .expect(200);
    }
}
