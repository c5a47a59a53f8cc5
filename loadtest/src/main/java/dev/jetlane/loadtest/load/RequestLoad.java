package dev.jetlane.loadtest.load;

import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** GET requests at a steady rate, spread over gateways. A slow answer holds no later request back. */
public final class RequestLoad implements AutoCloseable {
    private static final int MOST_IN_FLIGHT = 2_000;

    private final Semaphore room = new Semaphore(MOST_IN_FLIGHT);
    private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
    private final Pace pace;

    /** Judges an answer with status 200. */
    @FunctionalInterface
    public interface Check {
        /** Null where the answer is right. */
        @Nullable
        String problem(String path, HttpReply reply);
    }

    /** One request, with a check that may depend on what was known when it was sent. */
    public record Call(String path, Check check) {}

    /** What became of one request. The status is 0 where no answer came. */
    public record Outcome(
            Instant sent,
            Duration waited,
            int status,
            String version,
            @Nullable String problem) {}

    private RequestLoad(List<Http> gateways, int perSecond, LongFunction<Call> calls) {
        pace = new Pace(
                "requests",
                perSecond,
                number -> send(gateways.get((int) (number % gateways.size())), calls.apply(number)));
    }

    public static RequestLoad start(List<Http> gateways, int perSecond, LongFunction<String> paths, Check check) {
        return start(gateways, perSecond, number -> new Call(paths.apply(number), check));
    }

    public static RequestLoad start(List<Http> gateways, int perSecond, LongFunction<Call> calls) {
        return new RequestLoad(gateways, perSecond, calls);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every end of the request is recorded as an outcome.
    private void send(Http gateway, Call call) {
        room.acquireUninterruptibly();
        Instant sent = Instant.now();
        gateway.sendAsync(gateway.request(call.path()))
                .thenApply(reply -> outcome(
                        sent,
                        reply.status(),
                        reply.header("Jetlane-Version"),
                        reply.status() == 200 ? call.check().problem(call.path(), reply) : reply.toString()))
                .exceptionally(error -> outcome(sent, 0, "", gateway.url() + call.path() + ": " + error.getCause()))
                .thenAccept(outcome -> {
                    outcomes.add(outcome);
                    room.release();
                });
    }

    private static Outcome outcome(Instant sent, int status, String version, @Nullable String problem) {
        return new Outcome(sent, Duration.between(sent, Instant.now()), status, version, problem);
    }

    /** The requests that have ended, since the start or the last {@link #forget}. */
    public List<Outcome> outcomes() {
        return List.copyOf(outcomes);
    }

    /** Begins a new phase, whose figures leave out the requests that have ended so far. */
    public void forget() {
        outcomes.clear();
    }

    /** Waits until this many requests that are sent from now on have been answered rightly. */
    public void awaitAnswers(int count) {
        Instant now = Instant.now();
        Wait.until(
                count + " more right answers",
                () -> outcomes.stream()
                                .filter(outcome -> outcome.problem() == null
                                        && outcome.sent().isAfter(now))
                                .count()
                        >= count);
    }

    public List<Outcome> failures() {
        return outcomes.stream().filter(outcome -> outcome.problem() != null).toList();
    }

    public void assertNoneFailed() {
        List<Outcome> failures = failures();
        if (outcomes.isEmpty()) {
            throw new AssertionError("No request has ended");
        }
        if (!failures.isEmpty()) {
            Map<String, List<Outcome>> spells = failures.stream()
                    .collect(Collectors.groupingBy(RequestLoad::spellOf, TreeMap::new, Collectors.toList()));
            var text =
                    new StringJoiner("\n").add("%d of %d requests failed:".formatted(failures.size(), outcomes.size()));
            spells.values().forEach(spell -> text.add("%d like %s".formatted(spell.size(), spell.get(0))));
            throw new AssertionError(text.toString());
        }
    }

    /** Failures with one status in the same ten seconds most likely have one cause. */
    private static String spellOf(Outcome failure) {
        return failure.sent().getEpochSecond() / 10 + " " + failure.status();
    }

    public Duration longestWait() {
        return longestWaitAfter(Instant.MIN);
    }

    /** Of the requests that ended after this moment. */
    public Duration longestWaitAfter(Instant moment) {
        return outcomes.stream()
                .filter(outcome -> outcome.sent().plus(outcome.waited()).isAfter(moment))
                .map(Outcome::waited)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** How many right answers each version gave. */
    public Map<String, Long> byVersion() {
        return outcomes.stream()
                .filter(outcome -> outcome.problem() == null)
                .collect(Collectors.groupingBy(Outcome::version, TreeMap::new, Collectors.counting()));
    }

    /** Stops sending, and waits for the requests in flight. */
    @Override
    public void close() {
        pace.close();
        room.acquireUninterruptibly(MOST_IN_FLIGHT);
        room.release(MOST_IN_FLIGHT);
    }
}
