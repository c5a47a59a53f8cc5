package dev.jetlane.internals;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ResolvedMembersTest {
    @Test
    void aMemberKnowsTheOthersByAddressAndNotByName() {
        var config = SafeHazelcast.member("test", "127.0.0.1", 0, List.of("localhost:5702", "localhost", "[::1]:5703"));

        assertThat(config.getNetworkConfig().getJoin().getTcpIpConfig().getMembers())
                .contains("127.0.0.1:5702", "127.0.0.1", "[0:0:0:0:0:0:0:1]:5703")
                .noneMatch(member -> member.contains("localhost"));
    }
}
