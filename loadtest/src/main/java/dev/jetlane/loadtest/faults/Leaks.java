package dev.jetlane.loadtest.faults;

import static java.util.Objects.requireNonNull;

import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import dev.jetlane.state.Namespace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Many versions come and go, all with classes of the same names. */
final class Leaks {
    private static final int DEPLOYS = 50;
    private static final int WITH_VIEW_EVERY = 10;

    /** Pools grow and shrink by a few threads; a leak of one for each deploy would be far above this. */
    private static final int THREAD_SLACK = 15;

    private static final String TWIN = """
            public class Twin implements Application {
                public record Mark(String version) {}

                public void declare(Deployment deployment) {
                    deployment.service("twin", "VERSION").get(request -> new Mark("VERSION"));
                    if (WITH_VIEW) {
                        deployment.view(View.named("twin_VERSION", Mark.class))
                                .from("machine_events", Seen.class)
                                .keyedBy(Seen::serialNum)
                                .latest(seen -> new Mark("VERSION"));
                    }
                }

                public record Seen(String serialNum) {}
            }
            """;

    private Leaks() {}

    static void sameNamesAndFiftyDeploys(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            stack.deploy(jar(stack, "v0", false));
            // One round first, since pools and Jet's own maps are made on first use.
            deployAndUndeploy(stack, traffic, "warm", true);
            List<Node> servers = Stream.concat(stack.membersByAge().stream(), Stream.of(stack.gateway(0)))
                    .toList();
            Map<Node, Long> threads = servers.stream().collect(Collectors.toMap(node -> node, Leaks::threads));
            try (ClusterClient client = ClusterClient.of(stack)) {
                Set<String> maps = client.maps();
                Set<String> topics = ownTopics(stack);
                for (int i = 1; i <= DEPLOYS; i++) {
                    deployAndUndeploy(stack, traffic, "v" + i, i % WITH_VIEW_EVERY == 0);
                }
                awaitNoMore("maps", maps, client::maps);
                awaitNoMore("topics", topics, () -> ownTopics(stack));
            }
            Stage.require(loadedTwins(stack.master()) > 0, "The classes of a deployed jar cannot be seen");
            stack.undeploy("twin", "v0");
            for (Node server : servers) {
                awaitAtMost(
                        "threads of " + server,
                        requireNonNull(threads.get(server)) + THREAD_SLACK,
                        () -> threads(server));
                awaitAtMost("classes of undeployed jars in " + server, 0, () -> loadedTwins(server));
            }
        });
    }

    private static void deployAndUndeploy(Stack stack, Traffic traffic, String version, boolean withView) {
        stack.deploy(jar(stack, version, withView));
        requireMark(stack.http().withHeader("Jetlane-Version", version).get("/twin"), version);
        requireMark(stack.http().get("/twin"), "v0");
        if (withView) {
            String row = "/api/views/twin_" + version + "/" + traffic.serials().get(0);
            Wait.until(row, () -> stack.http().get(row).status() == 200);
            requireMark(stack.http().get(row), version);
            stack.undeploy("twin_" + version, "v1");
        }
        stack.undeploy("twin", version);
    }

    private static Path jar(Stack stack, String version, boolean withView) {
        return AppJar.compile(
                stack.data(),
                "twin-" + version,
                TWIN.replace("VERSION", version).replace("WITH_VIEW", "" + withView));
    }

    private static void requireMark(HttpReply reply, String version) {
        Stage.require(
                reply.expect(200).json().path("version").asString().equals(version),
                "%s ran other code: %s",
                version,
                reply);
    }

    private static void awaitNoMore(String what, Set<String> before, Supplier<Set<String>> now) {
        Wait.until("no new " + what, Duration.ofSeconds(60), () -> {
            List<String> added =
                    now.get().stream().filter(name -> !before.contains(name)).toList();
            if (!added.isEmpty()) {
                throw new IllegalStateException(added.toString());
            }
            return true;
        });
    }

    private static void awaitAtMost(String what, long most, LongSupplier count) {
        Wait.until("at most %d %s".formatted(most, what), Duration.ofSeconds(100), () -> {
            long now = count.getAsLong();
            if (now > most) {
                // Each look stops the server for a moment.
                Wait.pass(Duration.ofSeconds(3));
                throw new IllegalStateException("there are " + now);
            }
            return true;
        });
    }

    /** Dead letters are the user's, and outlive their view. */
    private static Set<String> ownTopics(Stack stack) {
        return stack.kafka().topics().stream().filter(Namespace::isInternal).collect(Collectors.toSet());
    }

    private static long threads(Node node) {
        return node.jcmd("Thread.print")
                .lines()
                .filter(line -> line.startsWith("\""))
                .count();
    }

    /** A class is unloaded only with its loader. */
    private static long loadedTwins(Node node) {
        node.jcmd("GC.run");
        return node.jcmd("VM.class_hierarchy")
                .lines()
                .filter(line -> line.contains("-app.Twin/"))
                .count();
    }
}
