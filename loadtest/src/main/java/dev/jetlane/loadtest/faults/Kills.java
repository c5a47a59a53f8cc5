package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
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

    /** Kills the younger member and then the master, and starts each again. */
    static void eitherOfTwo(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            Stage.step(stack, traffic, "the other member was killed", youngest(stack)::kill);
            Stage.startMember(stack);
            Stage.step(stack, traffic, "the master was killed", stack.master()::kill);
            Stage.startMember(stack);
        });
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
