package dev.jetlane.internals;

import com.hazelcast.config.TcpIpConfig;
import com.hazelcast.internal.util.AddressUtil;
import com.hazelcast.internal.util.AddressUtil.AddressHolder;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A member list in which a name stands for all its addresses, looked up whenever Hazelcast searches for members. Given
 * the name itself, replicas would each take it as their own address, and each form a cluster alone.
 */
final class ResolvedMembers extends TcpIpConfig {
    @Override
    public List<String> getMembers() {
        return super.getMembers().stream().flatMap(ResolvedMembers::addresses).toList();
    }

    private static Stream<String> addresses(String member) {
        AddressHolder written = AddressUtil.getAddressHolder(member);
        String port = written.getPort() < 0 ? "" : ":" + written.getPort();
        try {
            return Arrays.stream(InetAddress.getAllByName(written.getAddress()))
                    .map(InetAddress::getHostAddress)
                    .map(address -> (address.contains(":") ? "[" + address + "]" : address) + port);
        } catch (UnknownHostException notYet) {
            // Hazelcast warns of the name, and asks again when it looks for a cluster to merge with.
            return Stream.of(member);
        }
    }
}
