package dev.jetlane.internals;

import com.hazelcast.client.impl.clientside.HazelcastClientProxy;
import com.hazelcast.core.HazelcastInstance;
import java.util.Set;

/** A client's connections to members, of which no public API tells. */
public final class ClientConnections {
    private ClientConnections() {}

    /** Two results are equal only if no connection was opened or closed between them. */
    public static Set<?> of(HazelcastInstance client) {
        return Set.copyOf(
                ((HazelcastClientProxy) client).client.getConnectionManager().getActiveConnections());
    }
}
