package dev.jetlane.cluster.views;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.member.Members;
import java.time.Duration;

/** Lets a gateway wait until the members act on a revision of the control state, in their services and in SQL. */
public record RevisionBarrier(Members members, Control control, SqlMappings mappings) {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** A member that fails to confirm the revision is passed over: it has left, or catches up by itself. */
    public static void await(Members members, long revision) {
        members.callEach(
                "Following revision " + revision, PATIENCE, RevisionBarrier.class, barrier -> barrier.reach(revision));
    }

    private long reach(long revision) {
        ControlState state = control.stateAt(revision);
        if (members.isMaster()) {
            mappings.reconcile();
        }
        return state.revision();
    }
}
