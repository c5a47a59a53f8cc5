package dev.jetlane.loadtest.faults;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import dev.jetlane.state.Namespace;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A plain Hazelcast client, for what the gateway does not show. */
record ClusterClient(HazelcastInstance hazelcast) implements AutoCloseable {
    static ClusterClient of(Stack stack) {
        ClientConfig config = SafeHazelcast.client(Namespace.DEFAULT.name(), stack.memberAddresses());
        config.setProperty("hazelcast.client.invocation.retry.pause.millis", "100");
        config.getConnectionStrategyConfig()
                .getConnectionRetryConfig()
                .setClusterConnectTimeoutMillis(Wait.PATIENCE.toMillis());
        return new ClusterClient(HazelcastClient.newHazelcastClient(config));
    }

    /** Every map, but Jet's own. */
    SortedSet<String> maps() {
        return hazelcast.getDistributedObjects().stream()
                .filter(object -> object instanceof IMap<?, ?>)
                .map(DistributedObject::getName)
                .filter(name -> !name.startsWith("__"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The keys of the request and response maps. */
    Set<String> keysInTransit() {
        return maps().stream()
                .filter(name -> name.endsWith("_request") || name.endsWith("_response"))
                .flatMap(name -> hazelcast.<String, Object>getMap(name).keySet().stream())
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        hazelcast.shutdown();
    }
}
