package dev.jetlane.loadtest.faults;

import com.google.errorprone.annotations.FormatMethod;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import dev.jetlane.loadtest.stack.Wait;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Holds the one stack that runs at a time, so that cases which leave it whole can share it. */
public final class Stage implements AutoCloseable {
    private static final int MACHINES = 40;
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HHmmss").withZone(ZoneOffset.UTC);

    private final Function<String, StackBuilder> builders;
    private @Nullable Stack current;
    private Path logs = Path.of("loadtest/target/runs");

    /** The function is given the name of each stack. */
    public Stage(Function<String, StackBuilder> builders) {
        this.builders = builders;
    }

    /** Two running members and two gateways, with the machine shop's views and status service v1. */
    public Stack shared() {
        if (current == null) {
            Stack stack = own(builder -> builder.members(2).gateways(2).start());
            deployMachineShop(stack);
            return stack;
        }
        return current;
    }

    static void deployMachineShop(Stack stack) {
        stack.deployModules("telemetry-pipeline", "status-service-v1");
    }

    /** Replaces the running stack with one of another shape. The case ends with {@link #clear}. */
    Stack own(Function<StackBuilder, Stack> start) {
        clear();
        Stack stack = start.apply(builders.apply("faults-" + CLOCK.format(Instant.now())));
        logs = stack.directory();
        current = stack;
        return stack;
    }

    /**
     * Runs a fault under traffic through all gateways, and then requires that no request failed and every row is right.
     */
    static void withoutFailures(Stack stack, Consumer<Traffic> fault) {
        withoutFailures(stack, stack.liveGateways(), fault);
    }

    static void withoutFailures(Stack stack, List<Http> gateways, Consumer<Traffic> fault) {
        try (Traffic traffic = traffic(stack, gateways)) {
            fault.accept(traffic);
            traffic.awaitFlowing();
            traffic.assertRowsRight();
            traffic.finish();
            traffic.requests().assertNoneFailed();
            note(
                    "%d requests, none failed, longest wait %d ms; rows right over %d events",
                    traffic.requests().outcomes().size(),
                    traffic.requests().longestWait().toMillis(),
                    traffic.publishing().acknowledged());
        }
    }

    /** Makes one fault, waits until all is well again, and reports how long a request had to wait. */
    static void step(Stack stack, Traffic traffic, String what, Runnable fault) {
        Instant start = Instant.now();
        fault.run();
        settle(stack);
        traffic.awaitViewPastNow();
        traffic.awaitFlowing();
        note(
                "%s: longest wait %d ms",
                what, traffic.requests().longestWaitAfter(start).toMillis());
    }

    static Traffic traffic(Stack stack, List<Http> gateways) {
        Traffic traffic = Traffic.start(stack, MACHINES, gateways);
        traffic.awaitFlowing();
        return traffic;
    }

    /** Starts one more member, on the port of an earlier one where there is such. */
    static Node startMember(Stack stack) {
        Optional<Node> spare =
                stack.members().stream().filter(member -> !member.isAlive()).findFirst();
        spare.ifPresent(Node::start);
        Node member = spare.orElseGet(stack::addMember);
        settle(stack);
        return member;
    }

    /** Starts the broker, every member and the first gateway again, after all were killed. */
    static void startAll(Stack stack) {
        stack.broker().start();
        stack.members().forEach(Node::start);
        stack.gateway(0).start();
        stack.broker().awaitLog("^Broker is ready");
        settle(stack);
    }

    /** Waits until the gateways are ready, every job runs, and every row has its backup again. */
    static void settle(Stack stack) {
        stack.awaitReady();
        Wait.until("every job to run", () -> {
            JsonNode status = stack.status();
            int wanted = 0;
            for (JsonNode owner : status.path("views")) {
                wanted += Math.max(1, owner.path("versions").size());
            }
            for (JsonNode owner : status.path("services")) {
                wanted += owner.path("versions").size();
            }
            long running = status.path("jobs")
                    .valueStream()
                    .filter(job -> job.path("status").asString().equals("RUNNING"))
                    .count();
            if (running < wanted || !status.path("balanced").asBoolean()) {
                throw new IllegalStateException(status.toString());
            }
            return true;
        });
    }

    @FormatMethod
    static void require(boolean holds, String otherwise, Object... values) {
        if (!holds) {
            throw new AssertionError(otherwise.formatted(values));
        }
    }

    @FormatMethod
    static void note(String format, Object... values) {
        System.out.println("  " + format.formatted(values));
    }

    Path logs() {
        return logs;
    }

    /** Ends the running stack; the next case gets a new one. */
    void clear() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    @Override
    public void close() {
        clear();
    }
}
