package dev.jetlane.loadtest.bench.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.stream.IntStream;

/**
 * Loads a gateway with {@code wrk}, asking for the {@link Shop}'s machines in turn. Any failed request fails the run.
 * Reading every body would slow {@code wrk} down, so a second client checks a steady sample of answers meanwhile.
 */
final class Wrk {
    private static final Duration SAMPLE_EVERY = Duration.ofMillis(50);
    private static final String SCRIPT = """
            local requests, at = {}, 0
            function init()
              for serial in io.lines(wrk.headers["Serials"]) do
                requests[#requests + 1] = "GET /machinestatus/" .. serial .. " HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n"
              end
            end
            function request()
              at = at % #requests + 1
              return requests[at]
            end
            function done(run, latency)
              local e = run.errors
              io.write(string.format("Result %d %d %d %d %d\\n", run.requests, run.duration, latency:percentile(50),
                latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
            end
            """;

    record Run(long requests, double perSecond, double medianMillis, double p99Millis) {}

    private final Stack stack;
    private final Http gateway;
    private final Shop shop;
    private final Path script;
    private final Path serials;
    private int runs;

    Wrk(Stack stack, Http gateway, Shop shop) throws IOException {
        this.stack = stack;
        this.gateway = gateway.anonymous();
        this.shop = shop;
        List<String> shuffled =
                new ArrayList<>(shop.machines.stream().map(Shop.Machine::serial).toList());
        Collections.shuffle(shuffled, new Random(1));
        serials = Files.write(stack.directory().resolve("serials.txt"), shuffled);
        script = Files.writeString(stack.directory().resolve("load.lua"), SCRIPT);
    }

    Run run(int connections, int seconds) {
        Node wrk = stack.startProcess(
                "wrk-" + ++runs,
                List.of(
                        "wrk",
                        "-t1",
                        "-c" + connections,
                        "-d" + seconds,
                        "--timeout",
                        "10",
                        "-s",
                        script.toString(),
                        "-H",
                        "Serials: " + serials,
                        gateway.url()));
        while (wrk.isAlive()) {
            Shop.Machine machine = shop.any();
            machine.check(gateway.get(Traffic.path(machine.serial()))
                    .expect(200)
                    .text()
                    .getBytes(UTF_8));
            Wait.pass(SAMPLE_EVERY);
        }
        MatchResult result = wrk.awaitLog("^Result (\\d+) (\\d+) (\\d+) (\\d+) (\\d+)$");
        long[] figures = IntStream.rangeClosed(1, 5)
                .mapToLong(group -> Long.parseLong(result.group(group)))
                .toArray();
        if (figures[4] > 0) {
            throw new AssertionError("%d requests failed:%n%s".formatted(figures[4], wrk.log()));
        }
        return new Run(figures[0], figures[0] * 1e6 / figures[1], figures[2] / 1e3, figures[3] / 1e3);
    }
}
