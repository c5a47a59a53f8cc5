package dev.jetlane.loadtest.faults;

import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;

/** Members that come, go and stand still. */
final class Membership {
    private Membership() {}

    static void joinLeaveAndRestartInTurn(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            Node third = Stage.startMember(stack);
            traffic.awaitFlowing();
            third.stop();
            Stage.settle(stack);
            for (Node member : stack.membersByAge()) {
                traffic.awaitFlowing();
                member.restart();
                Stage.settle(stack);
            }
        });
    }

    /** First the younger member, then the master. */
    static void freezeAndWake(Stage stage) {
        Stack stack = stage.shared();
        Stage.withoutFailures(stack, traffic -> {
            freeze(stack, Kills.youngest(stack));
            freeze(stack, stack.master());
        });
    }

    /** Some machines fall silent before the waking, since fresh events would hide a row that was overwritten. */
    private static void freeze(Stack stack, Node member) {
        Stage.withoutFailures(stack, fallingSilent -> {
            member.freeze();
            Wait.until(
                    "the frozen member to be dropped",
                    () -> stack.status().path("members").size() == 1);
            fallingSilent.awaitFlowing();
            fallingSilent.assertRowsRight();
            member.wake();
            Stage.settle(stack);
        });
    }
}
