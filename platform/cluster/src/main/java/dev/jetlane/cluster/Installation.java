package dev.jetlane.cluster;

import dev.jetlane.state.Namespace;
import dev.jetlane.state.Secret;
import java.util.List;
import java.util.Map;

/**
 * What every member and gateway of one installation must agree on.
 *
 * @param kafka ordinary Kafka client properties, with {@code bootstrap.servers}
 * @param members where members may be found, as {@code host} or {@code host:port}
 */
public record Installation(Map<String, ?> kafka, Namespace namespace, Secret secret, List<String> members) {
    public Installation {
        kafka = Map.copyOf(kafka);
        members = List.copyOf(members);
    }

    public String clusterName() {
        return namespace.name();
    }

    /** Leaves out the client properties, which may hold passwords. */
    @Override
    public String toString() {
        return "Installation[%s, members %s]".formatted(namespace.name(), members);
    }
}
