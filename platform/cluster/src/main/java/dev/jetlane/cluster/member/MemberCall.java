package dev.jetlane.cluster.member;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.supervisor.Supervisor;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Waiting;
import java.io.Serializable;
import java.time.Duration;
import org.slf4j.LoggerFactory;

/** Work that a gateway has a member do. Both it and its result travel by Java serialization. */
@FunctionalInterface
public interface MemberCall<T> extends Serializable {
    T run(HazelcastInstance member, MemberContext context);

    static <T> T onMaster(HazelcastInstance hazelcast, String what, Duration timeout, MemberCall<T> call) {
        Member master = hazelcast.getCluster().getMembers().stream()
                .findFirst()
                .orElseThrow(() -> Refused.unavailable("No member is connected"));
        return Waiting.result(Envelope.submit(hazelcast, master, call), timeout, what)
                .open();
    }

    /**
     * Returns once every member acts on the revision, in its services and in SQL. A member that fails to say so is
     * passed over: it has left, or catches up by itself.
     */
    static void awaitFollowed(HazelcastInstance hazelcast, long revision) {
        MemberCall<Long> follow = (member, context) -> {
            ControlState state = context.stateAt(revision);
            if (Supervisor.isMaster(member)) {
                context.mappings(member).reconcile();
            }
            return state.revision();
        };
        var answers = hazelcast.getCluster().getMembers().stream()
                .map(member -> Envelope.submit(hazelcast, member, follow))
                .toList();
        for (var answer : answers) {
            try {
                Waiting.result(answer, Duration.ofSeconds(20), "Following a change")
                        .open();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(MemberCall.class)
                        .warn("A member did not confirm revision {}: {}", revision, e.getMessage());
            }
        }
    }
}
