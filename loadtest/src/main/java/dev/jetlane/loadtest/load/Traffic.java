package dev.jetlane.loadtest.load;

import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Steady publishing and steady status requests for machines of its own. The stack needs {@code telemetry-pipeline} and
 * a status service deployed. An answer is wrong if its {@code eventCount} is below one that was seen before it was
 * asked for.
 */
public final class Traffic implements AutoCloseable {

    private static final int REQUESTS_PER_SECOND = 50;
    private static final Duration SETTLING = Duration.ofSeconds(90);

    private final Stack stack;
    private final List<String> serials;
    private final Map<String, Long> highestCounts = new ConcurrentHashMap<>();
    private final PublishLoad publishing;
    private final RequestLoad requests;

    private Traffic(Stack stack, int machines, List<Http> gateways) {
        this.stack = stack;
        String prefix = Long.toString(System.nanoTime(), Character.MAX_RADIX);
        serials = IntStream.range(0, machines).mapToObj(i -> prefix + "-" + i).toList();
        publishing = new PublishLoad(stack, serials);
        for (String serial : serials) {
            Wait.until(
                    "the first row of " + serial,
                    () -> gateways.get(0).get(path(serial)).expect(200).status() == 200);
        }
        requests = read(gateways);
    }

    /** Returns once every machine has a row. Requests go to all running gateways. */
    public static Traffic start(Stack stack, int machines) {
        return start(stack, machines, stack.liveGateways());
    }

    public static Traffic start(Stack stack, int machines, List<Http> gateways) {
        return new Traffic(stack, machines, gateways);
    }

    /** Starts a further reader of the same machines, which the caller closes. */
    public RequestLoad read(List<Http> gateways) {
        var random = new Random(2);
        return RequestLoad.start(
                gateways, REQUESTS_PER_SECOND, number -> call(serials.get(random.nextInt(serials.size()))));
    }

    private RequestLoad.Call call(String serial) {
        long seenBefore = highestCounts.getOrDefault(serial, 0L);
        return new RequestLoad.Call(path(serial), (path, reply) -> {
            JsonNode row = reply.json();
            if (!row.path("serialNum").asString("").equals(serial)) {
                return "Another machine's row: " + reply;
            }
            long count = row.path("eventCount").asLong(0);
            highestCounts.merge(serial, count, Math::max);
            return count < seenBefore ? "eventCount fell from %d: %s".formatted(seenBefore, reply) : null;
        });
    }

    public static String path(String serial) {
        return "/machinestatus/" + serial;
    }

    public List<String> serials() {
        return serials;
    }

    public RequestLoad requests() {
        return requests;
    }

    public PublishLoad publishing() {
        return publishing;
    }

    /** Waits for a second's worth of further right answers, and of events where publishing goes on. */
    public void awaitFlowing() {
        int before = publishing.acknowledged();
        requests.awaitAnswers(REQUESTS_PER_SECOND);
        Wait.until(
                "more events to be acknowledged",
                () -> publishing.isClosed() || publishing.acknowledged() > before + REQUESTS_PER_SECOND);
    }

    /** Stops publishing and asking. */
    public void finish() {
        try (requests) {
            publishing.close();
        }
    }

    /** Stops publishing, and waits until every row equals the calculation over the acknowledged events. */
    public void awaitRightRows() {
        publishing.close();
        List<Summary> expected = publishing.expectedRows();
        Wait.until("the right rows", SETTLING, () -> expected.stream().allMatch(this::isServed));
        // An event that is counted twice could pass through the right row on the way.
        awaitViewPastNow();
        expected.forEach(this::isServed);
    }

    /** Like {@link #awaitRightRows}, and requires that no reader has had a wrong answer on the way. */
    public void assertRowsRight() {
        awaitRightRows();
        requests.failures().stream()
                .filter(failure -> failure.status() == 200)
                .findFirst()
                .ifPresent(wrong -> {
                    throw new AssertionError("A reader got a wrong answer: " + wrong);
                });
    }

    /** Waits until the view has read what its topic holds now. Its lag may never be 0 while anybody publishes. */
    public void awaitViewPastNow() {
        JsonNode now = Wait.forValue(
                "the view's lag",
                Wait.PATIENCE,
                () -> Optional.of(view()).filter(view -> view.path("lag").asLong(-1) >= 0));
        long end = now.path("events").asLong() + now.path("lag").asLong();
        Wait.until("the view to read %d events".formatted(end), () -> {
            JsonNode view = view();
            return view.path("lag").asLong(-1) == 0 || view.path("events").asLong() >= end;
        });
    }

    private JsonNode view() {
        return stack.status().path("views").path(Summary.VIEW);
    }

    private boolean isServed(Summary expected) {
        HttpReply reply =
                stack.liveGateways().get(0).get(path(expected.serialNum())).expect(200);
        if (!expected.matches(reply.json())) {
            throw new IllegalStateException("Expected %s, but %s".formatted(expected, reply));
        }
        return true;
    }

    @Override
    public void close() {
        finish();
    }
}
