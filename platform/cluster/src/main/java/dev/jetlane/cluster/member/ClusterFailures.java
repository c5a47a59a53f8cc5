package dev.jetlane.cluster.member;

import com.hazelcast.client.HazelcastClientNotActiveException;
import com.hazelcast.client.HazelcastClientOfflineException;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import com.hazelcast.core.MemberLeftException;

/** Hazelcast has no one type for a cluster that is changing or out of reach. */
public final class ClusterFailures {
    private ClusterFailures() {}

    /** Whether the same call may succeed a little later. */
    public static boolean isPassing(Throwable failure) {
        return failure instanceof HazelcastException
                || failure instanceof MemberLeftException
                || failure instanceof HazelcastInstanceNotActiveException
                || failure instanceof HazelcastClientOfflineException
                || failure instanceof HazelcastClientNotActiveException;
    }
}
