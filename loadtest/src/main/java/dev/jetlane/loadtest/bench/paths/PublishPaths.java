package dev.jetlane.loadtest.bench.paths;

import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Publishing by file and over HTTP. */
final class PublishPaths {
    private final Stack stack;
    private final Timings timings;

    PublishPaths(Stack stack, Timings timings) {
        this.stack = stack;
        this.timings = timings;
    }

    static String json(int number) {
        return "{\"id\":\"K-" + number + "\",\"product\":\"White hanging heart\",\"quantity\":" + number % 24
                + ",\"price\":2.55}";
    }

    static String jsonLines(int count) {
        return IntStream.range(0, count).mapToObj(PublishPaths::json).collect(Collectors.joining("\n"));
    }

    void run() {
        stack.kafka().createTopic("posted", 4);
        for (int events : List.of(1, 10)) {
            String body = jsonLines(events);
            timings.median(
                    "Publish a few events by HTTP", events + " a request", 201, () -> post(stack.http(), body, events));
        }
        for (int events : timings.sizes(10_000)) {
            String body = jsonLines(events);
            timings.median(
                    "Publish a batch by HTTP",
                    Timings.amount(events, "events"),
                    3,
                    () -> post(stack.http(), body, events));
            timings.median(
                    "The same with an `Idempotency-Key`",
                    Timings.amount(events, "events"),
                    3,
                    () -> post(
                            stack.http()
                                    .withHeader(
                                            "Idempotency-Key", UUID.randomUUID().toString()),
                            body,
                            events));
        }
        timings.atBothSizes("`publish` JSON Lines", 100_000, "lines", lines -> file("jsonl", jsonLines(lines), lines));
        timings.atBothSizes("`publish` CSV", 100_000, "lines", lines -> file("csv", csv(lines), lines));
    }

    private static void post(Http http, String body, int events) {
        Timings.requireEqual(
                "events",
                http.post("/api/topics/posted?key=id", body)
                        .expect(200)
                        .json()
                        .path("published")
                        .asInt(),
                events);
    }

    private static String csv(int lines) {
        return IntStream.range(0, lines)
                .mapToObj(number -> "K-" + number + ";White hanging heart;" + number % 24 + ";2,55;31.01.2024 08:26")
                .collect(Collectors.joining("\r\n", "id;product;quantity;price;sold\r\n", "\r\n"));
    }

    private Unchecked.Work file(String extension, String content, int lines) {
        String topic = extension + "-" + lines;
        Path file = Unchecked.call(() -> Files.writeString(stack.data().resolve(topic + "." + extension), content));
        return () -> {
            String printed =
                    stack.cli("publish", topic, file.toString(), "--key", "id").succeeded();
            if (!printed.replace(",", "").contains(lines + " ")) {
                throw new AssertionError("Not %d events: %s".formatted(lines, printed));
            }
        };
    }
}
