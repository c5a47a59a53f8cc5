package dev.jetlane.internals;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.config.SerializationConfig;
import java.util.ArrayList;
import java.util.List;

/**
 * The only way Jetlane configures a Hazelcast member or client. Hazelcast's own defaults call its vendor and cloud
 * metadata addresses, listen on every interface and deserialize any class; these do none of that.
 */
public final class SafeHazelcast {
    private static final int PARTITIONS = 23;

    private SafeHazelcast() {}

    /**
     * A member with Jet enabled, listening on exactly this address and port.
     *
     * @param port 0 for any free port
     * @param members where to look for the cluster, as {@code host:port}; empty to start one that others may join
     */
    public static Config member(String clusterName, String bindAddress, int port, List<String> members) {
        Config config = keepLocal(new Config().setClusterName(clusterName));
        config.setProperty("hazelcast.socket.bind.any", "false");
        config.setProperty("hazelcast.logging.type", "slf4j");
        config.setProperty("hazelcast.partition.count", Integer.toString(PARTITIONS));
        config.getJetConfig().setEnabled(true).setResourceUploadEnabled(false);
        allowKnownClasses(config.getSerializationConfig());

        NetworkConfig network = config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        network.getInterfaces().setEnabled(true).addInterface(bindAddress);
        JoinConfig join = network.getJoin();

        join.getMulticastConfig().setEnabled(false);
        join.setTcpIpConfig(new ResolvedMembers());
        String self = bindAddress + ":" + port;
        List<String> listed = members.isEmpty() ? List.of(self) : members;
        // Members that start together ask one another for a master for this long, before they choose one.
        join.getTcpIpConfig().setEnabled(true).setMembers(listed).setConnectionTimeoutSeconds(1);
        if (port != 0 && listed.equals(List.of(self))) {
            // It would otherwise wait a second for its own answer.
            join.getTcpIpConfig().setRequiredMember(self);
        }
        return config;
    }

    /** A client of the members at these {@code host:port} addresses. */
    public static ClientConfig client(String clusterName, List<String> addresses) {
        ClientConfig config = keepLocal(new ClientConfig().setClusterName(clusterName));
        config.setProperty("hazelcast.logging.type", "slf4j");
        config.getNetworkConfig().setAddresses(new ArrayList<>(addresses));

        allowKnownClasses(config.getSerializationConfig());
        return config;
    }

    /** Turns off what would make a member, configured by someone else, call out to the vendor or to cloud addresses. */
    public static Config keepLocal(Config member) {
        member.getNetworkConfig().getJoin().getAutoDetectionConfig().setEnabled(false);
        return member.setProperty("hazelcast.phone.home.enabled", "false");
    }

    /** Likewise for a client. */
    public static ClientConfig keepLocal(ClientConfig client) {
        client.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
        return client;
    }

    /** Hazelcast adds its own classes and the JDK's to any allow-list. */
    private static void allowKnownClasses(SerializationConfig serialization) {
        var filter = new JavaSerializationFilterConfig();
        filter.getWhitelist().addPrefixes("dev.jetlane.");
        serialization.setJavaSerializationFilterConfig(filter);
    }
}
