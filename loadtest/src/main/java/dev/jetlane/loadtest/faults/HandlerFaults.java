package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Checkout;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import dev.jetlane.loadtest.stack.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Handlers that hang or throw, and jars that must not be deployed. */
final class HandlerFaults {
    /** More than there are threads for one version's handlers. */
    private static final int HANGING = 600;

    private static final String MOODY = """
            public class Moody implements Application {
                public void declare(Deployment deployment) {
                    deployment.service("moody", "v1").get(request -> {
                        if (request.key().startsWith("hang")) {
                            Thread.sleep(Long.MAX_VALUE);
                        }
                        return switch (request.key()) {
                            case "throw" -> throw new IllegalStateException("out of sorts");
                            case "overflow" -> deeper(0);
                            default -> Map.of("mood", "fine");
                        };
                    });
                    deployment.service("calm", "v1").get(request -> Map.of("mood", "fine"));
                }

                static int deeper(int depth) {
                    return deeper(depth + 1) + 1;
                }
            }
            """;

    private static final String THROWS_ON_DECLARING = """
            public class Unfit implements Application {
                public void declare(Deployment deployment) {
                    throw new IllegalStateException("no licence file");
                }
            }
            """;

    private HandlerFaults() {}

    static void hangThrowAndBadJars(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            stack.deploy(AppJar.compile(stack.directory(), "moody", MOODY));
            throwing(stack.http());
            hanging(stack.http(), () -> refusedJars(stack));
        });
        stack.undeploy("moody", "v1");
        stack.undeploy("calm", "v1");
    }

    private static void throwing(Http http) {
        for (String key : List.of("throw", "overflow")) {
            HttpReply reply = http.get("/moody/" + key).expect(500);
            Stage.require(!reply.text().contains("Moody.java"), "A stack trace leaked: %s", reply);
            requireFine(http, "moody");
        }
    }

    /** One call hangs and its version goes on; then so many hang that they take every thread of that version. */
    private static void hanging(Http http, Runnable meanwhile) {
        CompletableFuture<HttpReply> first = http.sendAsync(http.request("/moody/hang"));
        for (int i = 0; i < 20; i++) {
            requireFine(http, "moody");
        }
        List<CompletableFuture<HttpReply>> more = IntStream.range(0, HANGING)
                .mapToObj(i -> http.sendAsync(http.request("/moody/hang" + i)))
                .toList();
        requireFine(http, "calm");
        Stage.require(!first.isDone(), "Others had to wait for a hanging call");
        meanwhile.run();
        first.join().expect(504);
        more.stream()
                .map(CompletableFuture::join)
                .filter(reply -> reply.status() != 503)
                .forEach(reply -> reply.expect(504));
        Wait.until(
                "the version to get its threads back",
                Duration.ofSeconds(20),
                () -> http.get("/moody/well").status() == 200);
        requireFine(http, "moody");
    }

    private static void refusedJars(Stack stack) {
        JsonNode before = stack.http().get("/api/deployments").json();
        Path folder = stack.directory();
        byte[] whole = Unchecked.call(() -> Files.readAllBytes(Checkout.jar("status-service-v2")));
        Path cut = Unchecked.call(() -> Files.write(folder.resolve("cut.jar"), Arrays.copyOf(whole, whole.length / 2)));
        requireRefused(stack, cut, 400, "jar");
        requireRefused(stack, AppJar.compile(folder, "empty", "public class Nothing {}"), 400, "Application");
        requireRefused(stack, AppJar.compile(folder, "unfit", THROWS_ON_DECLARING), 400, "no licence file");
        requireRefused(stack, AppJar.compile(folder, "changed", MOODY.replace("fine", "changed")), 409, "v1");
        JsonNode after = stack.http().get("/api/deployments").json();
        Stage.require(after.equals(before), "A refused jar changed %s into %s", before, after);
    }

    private static void requireRefused(Stack stack, Path jar, int status, String cause) {
        HttpReply reply = stack.tryDeploy(jar, Map.of()).expect(status);
        Stage.require(reply.json().path("detail").asString().contains(cause), "No cause is named: %s", reply);
    }

    private static void requireFine(Http http, String service) {
        HttpReply reply = http.get("/" + service + "/well").expect(200);
        Stage.require(reply.json().path("mood").asString().equals("fine"), "A wrong answer: %s", reply);
    }
}
