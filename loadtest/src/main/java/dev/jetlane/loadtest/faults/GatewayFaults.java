package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import dev.jetlane.loadtest.stack.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** One of two gateways is killed, and then stopped, while the other serves. */
final class GatewayFaults {
    private static final int IN_FLIGHT = 8;

    /** Answers only once the file named in the query exists, and says that it has begun by making another. */
    private static final String WAITING = """
            import java.nio.file.*;
            public class Waiting implements Application {
                public void declare(Deployment deployment) {
                    deployment.service("waiting", "v1").get(request -> {
                        Path folder = Path.of(request.query("folder").orElseThrow());
                        Files.writeString(folder.resolve("begun-" + request.key()), "");
                        while (!Files.exists(folder.resolve("go"))) {
                            Thread.sleep(20);
                        }
                        return Map.of("key", request.key());
                    });
                }
            }
            """;

    private GatewayFaults() {}

    static void killAndStop(Stage stage) {
        Stack stack = stage.shared();
        Node victim = stack.gateway(1);
        stack.deploy(AppJar.compile(stack.directory(), "waiting", WAITING));
        Stage.withoutFailures(stack, List.of(stack.http(0)), traffic -> {
            try (RequestLoad doomed = traffic.read(List.of(stack.http(1)))) {
                doomed.awaitAnswers(20);
                victim.kill();
            }
            victim.start();
            stack.awaitReady();
            stopWithRequestsInFlight(stack, victim);
        });
        requireNothingLeft(stack);
        victim.start();
        stack.awaitReady();
        stack.undeploy("waiting", "v1");
    }

    private static void stopWithRequestsInFlight(Stack stack, Node gateway) {
        Http http = stack.http(1);
        Path folder = Unchecked.call(() -> Files.createTempDirectory(stack.data(), "waiting"));
        List<CompletableFuture<HttpReply>> replies = IntStream.range(0, IN_FLIGHT)
                .mapToObj(key ->
                        http.sendAsync(http.request("/waiting/" + key + "?folder=" + Http.segment(folder.toString()))))
                .toList();
        Wait.until(
                "the handlers to begin",
                () -> IntStream.range(0, IN_FLIGHT).allMatch(key -> Files.exists(folder.resolve("begun-" + key))));
        gateway.signal("TERM");
        Wait.until(
                "the gateway to stop taking requests",
                () -> http.sendAsync(http.request("/actuator/health/readiness"))
                        .handle((reply, refused) -> refused != null || reply.status() != 200)
                        .join());
        Unchecked.run(() -> Files.createFile(folder.resolve("go")));
        replies.forEach(reply -> reply.join().expect(200));
        gateway.awaitExit();
    }

    /** Each key in transit starts with the name of the gateway that wrote it. */
    private static void requireNothingLeft(Stack stack) {
        Wait.until(
                "one gateway to be listed",
                () -> stack.status().path("gateways").asInt() == 1);
        try (ClusterClient client = ClusterClient.of(stack)) {
            Wait.until(
                    "the entries of the departed gateways to go",
                    Duration.ofSeconds(70),
                    () -> client.keysInTransit().stream()
                                    .map(key -> key.split(":")[0])
                                    .distinct()
                                    .count()
                            <= 1);
        }
    }
}
