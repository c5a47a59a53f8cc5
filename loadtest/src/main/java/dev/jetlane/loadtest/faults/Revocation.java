package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A token is revoked while one of two gateways is frozen, so that nothing can tell it. */
final class Revocation {
    private static final String ROW = "/api/views/machine_profiles/revocation";
    private static final String PROFILE =
            "{\"serialNum\": \"revocation\", \"location\": \"%s\", \"warningTemp\": 1, \"criticalTemp\": 2}";
    private static final int QUEUED = 20;

    private Revocation() {}

    static void whileAGatewayIsFrozen(Stage stage) {
        Stack stack = stage.shared();
        Node frozen = stack.gateway(1);
        Http holder = stack.http(1)
                .withToken(stack.cli("tokens", "create", "leaver", "--read", "machine_profiles")
                        .succeeded()
                        .strip());
        move(stack, "before");

        try (Stream<String> lines =
                holder.withHeader("Accept", "text/event-stream").lines(ROW)) {
            List<String> received = new CopyOnWriteArrayList<>();
            var reading = CompletableFuture.runAsync(() -> lines.forEach(received::add));
            Wait.until("the row to be streamed", () -> received.contains("event: synced"));

            List<CompletableFuture<HttpReply>> queued;
            frozen.freeze();
            try {
                stack.http(0).delete("/api/tokens/leaver").expect(204);
                move(stack, "afterwards");
                queued = Stream.generate(() -> holder.sendAsync(holder.request(ROW)))
                        .limit(QUEUED)
                        .toList();
            } finally {
                frozen.wake();
            }

            queued.forEach(reply -> reply.join().expect(401));
            Wait.until("the live read to end", reading::isDone);
            Stage.require(
                    received.stream().noneMatch(line -> line.contains("afterwards")),
                    "A revoked token got %s",
                    received);
        }
        stack.awaitReady();
    }

    private static void move(Stack stack, String location) {
        Http admin = stack.http(0);
        String position = admin.post("/api/topics/machine_profiles?key=serialNum", PROFILE.formatted(location))
                .expect(200)
                .json()
                .path("position")
                .asString();
        admin.withHeader("Jetlane-After", position).get(ROW).expect(200);
    }
}
