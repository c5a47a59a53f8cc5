package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** More callers than there is stock, while a member is killed and then every process. */
final class LastStock {
    private static final int CALLERS = 400;
    private static final int UNITS = 250;
    private static final Duration BETWEEN_CALLERS = Duration.ofMillis(3);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(500);
    private static final String APPLICATION = """
            public class Store implements Application {
                public record Delivery(String sku, int units) {}
                public record Reserve(int caller) {}
                public record Reserved(int caller, int left) {}
                public record Row(int left, List<Integer> buyers) {}

                static class Shelf {
                    int left;
                    List<Integer> buyers = new ArrayList<>();

                    Reserved decide(Reserve command) {
                        if (left < 1) {
                            throw Refusal.conflict("Sold out");
                        }
                        return new Reserved(command.caller(), left - 1);
                    }

                    void take(Reserved event) {
                        left--;
                        buyers.add(event.caller());
                    }
                }

                public void declare(Deployment deployment) {
                    View<Row> stock = View.named("stock", Row.class);
                    deployment.view(stock, deployment.setting("version"))
                            .state(Shelf::new, shelf -> new Row(shelf.left, List.copyOf(shelf.buyers)))
                            .on(Events.from("deliveries", Delivery.class).keyedBy(Delivery::sku),
                                    (shelf, delivery) -> shelf.left += delivery.units())
                            .decide(Reserve.class, Shelf::decide, "reservations", Reserved.class, Shelf::take);
                    if (deployment.setting("version").equals("v1")) {
                        deployment.service("store", "v1").serving(stock)
                                .post(request -> request.ask(stock, request.key(), request.body(Reserve.class)));
                    }
                }
            }
            """;

    private final Stack stack;
    private final ExecutorService threads;
    private final List<CompletableFuture<HttpReply>> answers = new ArrayList<>();
    private final AtomicInteger retries = new AtomicInteger();

    private LastStock(Stack stack, ExecutorService threads) {
        this.stack = stack;
        this.threads = threads;
    }

    static void sellThroughKills(Stage stage) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            new LastStock(stage.own(builder -> builder.members(2).start()), threads).run();
        } finally {
            threads.shutdownNow();
        }
        stage.clear();
    }

    private void run() {
        Path jar = AppJar.compile(stack.directory(), "store", APPLICATION);
        stack.deploy(jar, Map.of("version", "v1"));
        Http http = stack.http();
        http.post("/api/topics/deliveries", "{\"sku\": \"tea\", \"units\": %d}".formatted(UNITS))
                .expect(200);
        Wait.until("the delivery", () -> http.get("/store/tea").status() == 200);

        // Each fault comes when some of the latest callers have their answers, and others wait for theirs.
        Node master = stack.master();
        callUntilHalfAreAnswered(100);
        master.kill();
        answers.forEach(CompletableFuture::join);
        callUntilHalfAreAnswered(100);
        stack.killAll();
        call(CALLERS - answers.size());
        Stage.startAll(stack);

        List<JsonNode> sold = requireSoldOnce();
        JsonNode row = requireBuyers(sold);
        for (int caller = 0; caller < CALLERS; caller++) {
            requireSameAnswer(caller);
        }

        stack.deploy(jar, Map.of("version", "v2"));
        Wait.until(
                "the switch to the rebuilt version",
                () -> http.post("/api/upgrades/stock/switch", "{\"version\": \"v2\"}")
                                .status()
                        == 200);
        JsonNode rebuilt =
                http.get("/api/views/stock/tea?version=v2").expect(200).json();
        Stage.require(rebuilt.equals(row), "The rebuilt version has %s, and the first %s", rebuilt, row);
        requireSameAnswer(sold.get(0).path("caller").asInt());
        reserve(CALLERS).expect(409);
        Stage.note(
                "%d of %d callers got one, with %d retries; the rebuilt version agrees",
                sold.size(), CALLERS, retries.get());
    }

    private void call(int callers) {
        for (int i = 0; i < callers; i++) {
            int caller = answers.size();
            answers.add(CompletableFuture.supplyAsync(() -> reserve(caller), threads));
            Wait.pass(BETWEEN_CALLERS);
        }
    }

    private void callUntilHalfAreAnswered(int callers) {
        call(callers / 2);
        answers.forEach(CompletableFuture::join);
        call(callers / 2);
    }

    /** Sends the same request until it is answered. Only a lost connection, a 503 and a 504 are tried again. */
    private HttpReply reserve(int caller) {
        Http http = stack.http().withHeader("Idempotency-Key", "caller-" + caller);
        return Wait.forValue("the answer to caller " + caller, Wait.PATIENCE, () -> {
            Optional<HttpReply> answer = Optional.empty();
            try {
                answer = Optional.of(http.post("/store/tea", "{\"caller\": %d}".formatted(caller)))
                        .filter(reply -> reply.status() != 503 && reply.status() != 504);
            } catch (IllegalStateException noConnection) {
                // Tried again like a 503.
            }
            if (answer.isEmpty() && !threads.isShutdown()) {
                retries.incrementAndGet();
                Wait.pass(BETWEEN_TRIES);
            }
            return answer;
        });
    }

    /** Returns the events, which must be just those that callers were answered with. */
    private List<JsonNode> requireSoldOnce() {
        List<JsonNode> granted = answers.stream()
                .map(CompletableFuture::join)
                .filter(reply -> reply.status() != 409)
                .map(reply -> reply.expect(200).json())
                .toList();
        Stage.require(granted.size() == UNITS, "%d callers got one of %d", granted.size(), UNITS);
        List<JsonNode> events = stack.kafka().read("reservations").stream()
                .map(record -> JsonMapper.shared().readTree(record.value()))
                .toList();
        Stage.require(
                events.size() == UNITS && events.containsAll(granted),
                "Callers were answered %s, and the topic holds %s",
                granted,
                events);
        Stage.require(
                IntStream.range(0, UNITS)
                        .allMatch(i -> events.get(i).path("left").asInt() == UNITS - 1 - i),
                "A command was decided against an old state: %s",
                events);
        return events;
    }

    private JsonNode requireBuyers(List<JsonNode> sold) {
        JsonNode row = stack.http().get("/store/tea").expect(200).json();
        Stage.require(
                row.path("left").asInt(-1) == 0
                        && row.path("buyers")
                                .valueStream()
                                .toList()
                                .equals(sold.stream()
                                        .map(event -> event.path("caller"))
                                        .toList()),
                "The row is %s after %s",
                row,
                sold);
        return row;
    }

    private void requireSameAnswer(int caller) {
        HttpReply first = answers.get(caller).join();
        HttpReply again = reserve(caller);
        Stage.require(
                again.status() == first.status()
                        && (first.status() == 409 || again.text().equals(first.text())),
                "At first %s, and then %s",
                first,
                again);
    }
}
