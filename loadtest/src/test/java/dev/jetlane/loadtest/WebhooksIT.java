package dev.jetlane.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** A webhook with real processes and the command line. */
@Tag("long")
class WebhooksIT {
    private static final int KEYS = 20;
    private static final int PART = 400;

    /** What a receiver keeps that drops the repeats of an id. */
    private final Map<String, Integer> byId = new ConcurrentHashMap<>();

    private final Map<Integer, List<Integer>> byKey = new ConcurrentHashMap<>();

    /** Numbers from this one on are refused, so that each fault strikes while there is a backlog. */
    private volatile int accepted;

    @Test
    void everyRecordArrivesInKeyOrderThroughKilledProcessesAndAFullRestart() throws IOException {
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", this::receive);
        receiver.start();
        try (Stack stack = Stack.named("webhooks").members(2).quickJvms().start()) {
            String url = "http://127.0.0.1:" + receiver.getAddress().getPort();
            String secret = stack.cli(
                            "--url",
                            stack.http().url(),
                            "webhooks",
                            "create",
                            "crm",
                            "--topic",
                            "orders",
                            "--url",
                            url,
                            "--backoff",
                            "20ms")
                    .succeeded()
                    .strip();
            assertThat(secret).matches("whsec_[A-Za-z0-9+/]{43}=");
            assertThat(stack.cli("webhooks", "create", "bad", "--topic", "orders")
                            .err())
                    .contains("Missing required");
            String lines = IntStream.range(0, 3 * PART)
                    .mapToObj(n -> "{\"k\":%d,\"n\":%d}".formatted(n % KEYS, n))
                    .collect(Collectors.joining("\n"));
            stack.http().post("/api/topics/orders?key=k", lines).expect(200);

            deliverAPart(() -> {
                stack.gateway(0).kill();
                stack.members().stream()
                        .filter(member -> member.log().contains("Took over subscription orders.crm"))
                        .findFirst()
                        .orElseThrow()
                        .kill();
            });
            deliverAPart(() -> {
                stack.members().forEach(Node::kill);
                stack.members().get(0).start();
                stack.gateway(0).start();
            });
            deliverAPart(() -> {});

            assertThat(byKey)
                    .hasSize(KEYS)
                    .allSatisfy((key, numbers) -> assertThat(numbers)
                            .hasSize(3 * PART / KEYS)
                            .isSorted()
                            .doesNotHaveDuplicates());
            stack.awaitReady();
            Wait.until(
                    "the count",
                    () -> stack.status().at("/webhooks/0/delivered").asInt() == 3 * PART);
            assertThat(stack.cli("status").succeeded())
                    .containsPattern("crm +orders +\\S+ +running +0 +1,?200 +0 +\\S+ The receiver answered 500");
            assertThat(stack.cli("webhooks", "list", "--json").succeeded())
                    .contains(url)
                    .doesNotContain(secret);
            assertThat(stack.members()).noneMatch(member -> member.log().contains(secret.substring(6)));
            stack.cli("webhooks", "delete", "crm").succeeded();
            assertThat(stack.status().path("webhooks")).isEmpty();
        } finally {
            receiver.stop(0);
        }
    }

    private void deliverAPart(Runnable fault) {
        int before = accepted;
        accepted = before + PART;
        Wait.until("the first requests", () -> byId.size() >= before + PART / 4);
        fault.run();
        Wait.until("the rest", () -> byId.size() >= accepted);
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            int number = JsonMapper.shared()
                    .readTree(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .path("n")
                    .asInt();
            boolean taken = number < accepted;
            if (taken && byId.putIfAbsent(exchange.getRequestHeaders().getFirst("webhook-id"), number) == null) {
                byKey.computeIfAbsent(number % KEYS, key -> new ArrayList<>()).add(number);
            }
            exchange.sendResponseHeaders(taken ? 204 : 500, -1);
        }
    }
}
