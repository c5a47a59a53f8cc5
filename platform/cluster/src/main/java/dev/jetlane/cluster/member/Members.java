package dev.jetlane.cluster.member;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The members of the cluster, from a member or a client. The master is the oldest. Thread-safe. */
public record Members(HazelcastInstance hazelcast) {
    private static final Logger LOG = LoggerFactory.getLogger(Members.class);

    /** Whether this process is the master of the given members. */
    public static boolean isMaster(Set<Member> members) {
        return members.stream().findFirst().filter(Member::localMember).isPresent();
    }

    public boolean isMaster() {
        return isMaster(all());
    }

    /** Oldest first. */
    public Set<Member> all() {
        return hazelcast.getCluster().getMembers();
    }

    /** Blocks for the result. The description starts the message of a failure. */
    public <S, T> T callMaster(String what, Duration timeout, Class<S> service, MemberCall<S, T> call) {
        Member master = all().stream().findFirst().orElseThrow(() -> Refused.unavailable("No member is connected"));
        return Waiting.result(MemberTask.submit(hazelcast, master, service, call), timeout, what)
                .open();
    }

    /** Blocks until every member has done it. One that fails or takes too long is passed over. */
    public <S, T> void callEach(String what, Duration timeout, Class<S> service, MemberCall<S, T> call) {
        var answers = all().stream()
                .map(member -> MemberTask.submit(hazelcast, member, service, call))
                .toList();
        for (var answer : answers) {
            try {
                Waiting.result(answer, timeout, what).open();
            } catch (RuntimeException e) {
                LOG.warn("{} was not confirmed by a member: {}", what, e.getMessage());
            }
        }
    }
}
