package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A service gets ten times the requests that it can answer. */
final class Overload {
    /** Each member answers one request at a time, in 20 ms, as if behind one database connection. */
    private static final String NARROW = """
            public class Narrow implements Application {
                private final java.util.concurrent.Semaphore connection = new java.util.concurrent.Semaphore(1, true);

                public void declare(Deployment deployment) {
                    deployment.service("narrow", "v1").get(request -> {
                        connection.acquire();
                        try {
                            Thread.sleep(20);
                        } finally {
                            connection.release();
                        }
                        return Map.of("key", request.key());
                    });
                }
            }
            """;

    private static final int CAPACITY_PER_SECOND = 100;
    private static final Duration LENGTH = Duration.ofSeconds(12);
    private static final Duration QUICK = Duration.ofSeconds(1);
    private static final long MOST_HEAP_GROWTH = 64 << 20;

    private Overload() {}

    static void tenTimesTooMuch(Stage stage) {
        Stack stack = stage.shared();
        stack.deploy(AppJar.compile(stack.directory(), "narrow", NARROW));
        List<Node> servers = Stream.concat(Stream.of(stack.gateway(0)), stack.membersByAge().stream())
                .toList();
        Stage.withoutFailures(stack, traffic -> {
            Duration before = usualWait(stack);
            long heapBefore = heap(servers);
            long growth;
            RequestLoad flood = load(stack, 10 * CAPACITY_PER_SECOND);
            Instant end = Instant.now().plus(LENGTH);
            try (flood) {
                Wait.pass(LENGTH);
                growth = heap(servers) - heapBefore;
            }
            judge(flood.outcomes(), end);
            Stage.require(growth < MOST_HEAP_GROWTH, "The heaps grew by %d bytes", growth);
            Duration after = usualWait(stack);
            Stage.note(
                    "heaps grew by %d MB; median wait %d ms before, %d ms after",
                    growth >> 20, before.toMillis(), after.toMillis());
            Stage.require(after.compareTo(before.multipliedBy(2)) < 0, "The service stayed slow");
        });
        stack.undeploy("narrow", "v1");
    }

    /** The load goes on while the heaps are weighed, which stops the servers. So figures count up to the end given. */
    private static void judge(List<RequestLoad.Outcome> all, Instant end) {
        all.forEach(outcome -> Stage.require(
                outcome.problem() == null || outcome.status() == 503, "Neither answered nor refused: %s", outcome));
        List<RequestLoad.Outcome> outcomes =
                all.stream().filter(outcome -> outcome.sent().isBefore(end)).toList();
        List<RequestLoad.Outcome> refused =
                outcomes.stream().filter(outcome -> outcome.status() == 503).toList();
        int answered = outcomes.size() - refused.size();
        Stage.require(
                refused.size() > outcomes.size() / 2, "Only %d of %d were refused", refused.size(), outcomes.size());
        Stage.require(answered > CAPACITY_PER_SECOND * LENGTH.toSeconds() / 2, "Only %d were answered", answered);
        Duration refusal = median(refused);
        Stage.note(
                "%d sent, %d answered, the others refused after a median of %d ms",
                outcomes.size(), answered, refusal.toMillis());
        Stage.require(refusal.compareTo(QUICK) < 0, "Refusals were slow");
    }

    private static Duration usualWait(Stack stack) {
        RequestLoad load = load(stack, CAPACITY_PER_SECOND / 3);
        try (load) {
            load.awaitAnswers(CAPACITY_PER_SECOND / 2);
        }
        load.assertNoneFailed();
        return median(load.outcomes());
    }

    private static RequestLoad load(Stack stack, int perSecond) {
        return RequestLoad.start(
                List.of(stack.http()),
                perSecond,
                number -> "/narrow/" + number,
                (path, reply) -> path.endsWith("/" + reply.json().path("key").asString()) ? null : reply.toString());
    }

    private static Duration median(List<RequestLoad.Outcome> outcomes) {
        return outcomes.stream()
                .map(RequestLoad.Outcome::waited)
                .sorted()
                .toList()
                .get(outcomes.size() / 2);
    }

    private static long heap(List<Node> nodes) {
        return nodes.stream().mapToLong(Node::liveHeapBytes).sum();
    }
}
