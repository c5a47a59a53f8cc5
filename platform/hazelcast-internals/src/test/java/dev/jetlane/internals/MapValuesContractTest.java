package dev.jetlane.internals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the classes that reach into maps and processors assume. The views' tests run the Kafka source on a real broker. */
class MapValuesContractTest {
    private static HazelcastInstance member;

    @BeforeAll
    static void startMember() {
        Config config = SafeHazelcast.member(UUID.randomUUID().toString(), "127.0.0.1", 0, List.of());
        config.setProperty("hazelcast.wait.seconds.before.join", "0").setProperty("hazelcast.max.join.seconds", "1");
        member = Hazelcast.newHazelcastInstance(config);
    }

    @AfterAll
    static void stopMember() {
        member.getLifecycleService().terminate();
    }

    @Test
    void wrappedBytesAreJsonToTheMapAndAreReadBackWithNoCopy() {
        byte[] bytes = ("\0".repeat(JsonValues.HEADER) + "{\"é\":1}").getBytes(UTF_8);
        IMap<String, Object> map = member.getMap("rows");
        map.set("key", JsonValues.wrap(bytes));

        assertThat(map.get("key")).isEqualTo(new HazelcastJsonValue("{\"é\":1}"));
        assertThat(new OwnedValues(member, "rows").read("key")).isSameAs(bytes);
        assertThat(new OwnedValues(member, "rows").read("other")).isNull();
        assertThat(map.<byte[]>executeOnKey("key", JsonValues::bytesOf)).isEqualTo(bytes);
    }
}
