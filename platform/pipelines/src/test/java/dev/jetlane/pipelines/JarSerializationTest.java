package dev.jetlane.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.jar.Values;
import com.hazelcast.client.HazelcastClient;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.state.JobFailure;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** A member with two jars that hold classes of the same names. It is also the contract of {@code BuiltInFormats}. */
class JarSerializationTest {
    private static final List<FolderJar> JARS = List.of(new FolderJar("first"), new FolderJar("second"));
    private static HazelcastInstance member;
    private static IMap<Object, Object> map;

    private static final class FolderJar extends URLClassLoader implements JarClasses {
        FolderJar(String name) {
            super(
                    name,
                    new URL[] {
                        Values.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    getPlatformClassLoader());
        }

        @Override
        public Class<?> pipelineClass(String name) {
            try {
                return name.startsWith("com.example.jar.") ? loadClass(name) : null;
            } catch (ClassNotFoundException e) {
                return null;
            }
        }

        @SuppressWarnings("unchecked") // This jar's own Values.
        List<Object> values(String one, String other) throws ReflectiveOperationException {
            var values = loadClass(Values.class.getName()).getConstructor().newInstance();
            return ((Function<List<String>, List<Object>>) values).apply(List.of(one, other));
        }
    }

    private record TwoJars(List<FolderJar> jars) implements PipelineHost {
        @Override
        public ClassLoader classLoader(PipelineId pipeline) {
            throw new UnsupportedOperationException();
        }

        @Override
        public <R> R find(HazelcastInstance member, String view, String key, JsonReader<R> reader) {
            throw new UnsupportedOperationException();
        }
    }

    @BeforeAll
    static void startMember() {
        Config config = SafeHazelcast.member(UUID.randomUUID().toString(), "127.0.0.1", 0, List.of());
        config.setProperty("hazelcast.wait.seconds.before.join", "0").setProperty("hazelcast.max.join.seconds", "1");
        PipelineMembers.configure(config, new TwoJars(JARS));
        member = Hazelcast.newHazelcastInstance(config);
        map = member.getMap("values");
    }

    @AfterAll
    static void stopMember() {
        member.getLifecycleService().terminate();
    }

    @Test
    void aValueComesBackAsItsOwnJarsAndEqualKeysAreOneKey() throws ReflectiveOperationException {
        var random = new Random(1);
        for (int round = 0; round < 50; round++) {
            FolderJar jar = JARS.get(random.nextInt(2));
            String text = Long.toString(random.nextLong() >>> random.nextInt(64), 36);
            List<Object> shared = jar.values(text, text);
            List<Object> apart = jar.values(text, String.valueOf(text.toCharArray()));
            for (int kind = 0; kind < shared.size(); kind++) {
                map.set(shared.get(kind), shared.get(kind));

                assertThat(map.get(apart.get(kind))).isEqualTo(shared.get(kind));
            }
        }
    }

    @Test
    void aClientReadsARecordAsAMapAndASerializableAsItsOwnClass() throws ReflectiveOperationException {
        List<Object> values = JARS.get(0).values("a", "b");
        map.putAll(Map.of("record", values.get(0), "enum", values.get(3), "time", Instant.EPOCH));
        var config = SafeHazelcast.client(
                member.getConfig().getClusterName(),
                List.of("127.0.0.1:"
                        + member.getCluster().getLocalMember().getAddress().getPort()));
        config.getSerializationConfig()
                .getJavaSerializationFilterConfig()
                .getWhitelist()
                .addPrefixes("com.example.");
        HazelcastInstance client = HazelcastClient.newHazelcastClient(config);
        try {
            IMap<String, Object> seen = client.getMap("values");

            assertThat(seen.get("record"))
                    .asInstanceOf(InstanceOfAssertFactories.MAP)
                    .containsEntry("one", "a")
                    .containsEntry("size", "LARGE");
            assertThat(seen.get("time")).isEqualTo(Instant.EPOCH);
            assertThat(seen.get("enum")).hasToString("LARGE");

            seen.set("from the client", seen.get("enum"));
            assertThat(map.get("from the client").getClass().getClassLoader()).isIn(JARS);
        } finally {
            client.shutdown();
        }
    }

    @Test
    void aClassOfTheMemberThatIsOnNoListIsStillRefused() {
        map.set("logger", LoggerFactory.getLogger("any"));
        map.set("partition", new TopicPartition("topic", 1));
        map.set("failure", new IllegalStateException(new KafkaException("down")));

        assertThatThrownBy(() -> map.get("logger")).hasStackTraceContaining("Logger is not allowed");
        assertThat(map.get("partition")).isEqualTo(new TopicPartition("topic", 1));
        assertThat((Throwable) map.get("failure"))
                .cause()
                .isInstanceOf(JobFailure.class)
                .hasMessageContaining("KafkaException: down");
    }
}
