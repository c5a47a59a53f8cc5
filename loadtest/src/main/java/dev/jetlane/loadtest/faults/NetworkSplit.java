package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.Host;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Two members lose each other, while both still reach the broker and the gateway. It needs Linux, with {@code unshare},
 * {@code nsenter} and {@code ip}. All of it runs in a network namespace of its own, so the machine's network is never
 * touched and no privilege is needed.
 */
final class NetworkSplit {
    private static final String BRIDGE = "10.77.0.1";
    private static final int MEMBERS = 2;

    /** Long enough for each side to drop the other, take over all shards, and try again after being fenced. */
    private static final Duration APART = Duration.ofSeconds(20);

    private NetworkSplit() {}

    static void splitAndHeal(Stage stage) {
        Node inside = stage.own(StackBuilder::build)
                .startJava(
                        "split",
                        List.of("unshare", "--map-root-user", "--net"),
                        List.of("-XX:TieredStopAtLevel=1"),
                        NetworkSplit.class);
        Wait.until("the split to end", Duration.ofMinutes(10), () -> !inside.isAlive());
        inside.log().lines().skip(1).forEach(System.out::println);
        Stage.require(inside.awaitExit() == 0, "The run inside the namespace failed");
        stage.clear();
    }

    /** Runs inside the namespace. */
    public static void main(String[] arguments) {
        ip(
                "link set dev lo up",
                "link add name br0 type bridge",
                "address add " + BRIDGE + "/24 dev br0",
                "link set dev br0 up");
        try (Stack stack = Stack.named("faults-split").brokerOn(BRIDGE).build()) {
            List<Host> hosts = IntStream.range(0, MEMBERS)
                    .mapToObj(number -> host(stack, number))
                    .toList();
            stack.startBroker();
            stack.addMembers(hosts);
            stack.addGateway();
            stack.awaitReady();
            Stage.deployMachineShop(stack);
            Stage.settle(stack);
            run(stack);
        }
    }

    /** Some machines fall silent before the healing, since fresh events would hide a row that was merged wrongly. */
    private static void run(Stack stack) {
        List<String> jobs = jobs(stack);
        try (Traffic steady = Stage.traffic(stack, stack.liveGateways());
                Traffic fallingSilent = Stage.traffic(stack, stack.liveGateways())) {
            isolate("on");
            Wait.until(
                    "the members to lose each other",
                    () -> stack.status().path("members").size() == 1);
            Wait.pass(APART);
            fallingSilent.publishing().close();
            isolate("off");
            Stage.settle(stack);
            Wait.until("one job for each view and version", () -> jobs(stack).equals(jobs));
            fallingSilent.awaitRightRows();
            steady.awaitFlowing();
            steady.awaitRightRows();
            List<RequestLoad.Outcome> failures = steady.requests().failures();
            Stage.note(
                    "while apart, of %d requests %d got an older row and %d no row",
                    steady.requests().outcomes().size(),
                    failures.stream().filter(failure -> failure.status() == 200).count(),
                    failures.stream().filter(failure -> failure.status() != 200).count());
            failures.forEach(failure -> Stage.require(failure.status() != 404, "A false 404: %s", failure));
        }
        Stage.withoutFailures(stack, traffic -> {});
        Stage.require(jobs(stack).equals(jobs), "The jobs were %s, and are %s", jobs, jobs(stack));
    }

    private static List<String> jobs(Stack stack) {
        return stack.status()
                .path("jobs")
                .valueStream()
                .map(JsonNode::toString)
                .sorted()
                .toList();
    }

    /** A namespace that a sleeping process holds open, with a cable to the bridge. */
    private static Host host(Stack stack, int number) {
        Node holder = stack.startProcess(
                "host-" + number, List.of("unshare", "--net", "sh", "-c", "echo ready; exec sleep 3600"));
        holder.awaitLog("^ready");
        var host = new Host("10.77.0." + (2 + number), List.of("nsenter", "--net", "--target", "" + holder.pid()));
        ip(
                "link add name cable%d type veth peer name eth0 netns %d".formatted(number, holder.pid()),
                "link set dev cable%d master br0 up".formatted(number));
        ipOn(
                host.commandPrefix(),
                "link set dev lo up",
                "address add " + host.address() + "/24 dev eth0",
                "link set dev eth0 up");
        return host;
    }

    /** The bridge silently drops what passes between two isolated ports. */
    private static void isolate(String state) {
        for (int number = 0; number < MEMBERS; number++) {
            ip("link set dev cable%d type bridge_slave isolated %s".formatted(number, state));
        }
    }

    private static void ip(String... commands) {
        ipOn(List.of(), commands);
    }

    private static void ipOn(List<String> prefix, String... commands) {
        for (String command : commands) {
            Command.run(Stream.concat(prefix.stream(), Stream.of(("ip " + command).split(" ")))
                            .toArray(String[]::new))
                    .succeeded();
        }
    }
}
