package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** {@code kill -9} of members. */
public final class Kills {
    /** The death of a member is noticed after about this long, and then its jobs restart. */
    private static final Duration NOTICING = Duration.ofMillis(500);

    private Kills() {}

    /** Kills the master of two members, and leaves it dead. Nothing is timed. */
    public static void master(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            stack.master().kill();
            Stage.settle(stack);
        });
    }

    /** Kills the younger member and then the master, each time beside a job that Jet restarts by itself. */
    static void eitherOfTwoAgainstJet(Stage stage) {
        Stack stack = stage.shared();
        var tooSlow = new ArrayList<String>();
        Stage.withoutFailures(stack, traffic -> {
            for (boolean master : List.of(false, true)) {
                Node victim = master ? stack.master() : youngest(stack);
                try (var plain = new PlainJetJob(stack)) {
                    traffic.awaitFlowing();
                    Instant killed = Instant.now();
                    victim.kill();
                    traffic.awaitFlowing();
                    Stage.settle(stack);
                    long jet = plain.restartAfter(killed).toMillis();
                    long ours = traffic.requests().longestWaitAfter(killed).toMillis();
                    String result = "%s killed: longest wait %d ms, Jet's own restart %d ms"
                            .formatted(master ? "master" : "other member", ours, jet);
                    Stage.note("%s", result);
                    if (2 * ours > jet) {
                        tooSlow.add(result);
                    }
                }
                Stage.startMember(stack);
            }
        });
        Stage.require(tooSlow.isEmpty(), "A wait was over half of Jet's own restart: %s", tooSlow);
    }

    /** Of three members, the master dies, and then its successor while that is restarting the jobs. */
    static void againWhileJobsRestart(Stage stage) {
        Stack stack = stage.shared();
        Stage.startMember(stack);
        Stage.withoutFailures(stack, traffic -> {
            List<Node> oldestFirst = stack.membersByAge();
            oldestFirst.get(0).kill();
            Wait.pass(NOTICING);
            oldestFirst.get(1).kill();
            traffic.awaitFlowing();
            Stage.startMember(stack);
        });
    }

    static Node youngest(Stack stack) {
        List<Node> oldestFirst = stack.membersByAge();
        return oldestFirst.get(oldestFirst.size() - 1);
    }
}
