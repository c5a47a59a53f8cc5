package dev.jetlane.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.pipelines.Samples;
import com.hazelcast.map.IMap;
import dev.jetlane.jet.JetPipeline;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** Deploys pipelines to a stack, and looks at what they do as a client would. */
record PipelineRig(LocalStack stack) {
    static ConditionFactory soon() {
        return Awaitility.await().atMost(Duration.ofMinutes(2));
    }

    static String sale(String product, int units) {
        return "{\"product\":\"%s\",\"units\":%d}".formatted(product, units);
    }

    /** A jar of these classes, and of the samples' that are no pipeline. */
    static byte[] jar(Class<?>... chosen) {
        var classes = new TreeMap<String, byte[]>();
        Stream<Class<?>> shared = Stream.of(Samples.class.getNestMembers())
                .filter(type -> type == Samples.Named.class || !JetPipeline.class.isAssignableFrom(type));
        Stream.concat(shared, Stream.of(chosen)).forEach(type -> {
            String name = type.getName().replace('.', '/') + ".class";
            try (InputStream code = type.getResourceAsStream("/" + name)) {
                classes.put(name, code.readAllBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return zip(classes);
    }

    /** A jar of one source file, whose classes no member has. */
    static byte[] compile(Path folder, String className, String source) throws IOException {
        Path file = Files.writeString(Files.createDirectories(folder).resolve(className + ".java"), source);
        Path out = folder.resolve("classes");
        String[] arguments = {
            "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", out.toString(), file.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
        var classes = new TreeMap<String, byte[]>();
        try (Stream<Path> files = Files.walk(out)) {
            for (Path one : files.filter(Files::isRegularFile).toList()) {
                classes.put(out.relativize(one).toString(), Files.readAllBytes(one));
            }
        }
        return zip(classes);
    }

    private static byte[] zip(Map<String, byte[]> entries) {
        var bytes = new ByteArrayOutputStream();
        try (var jar = new JarOutputStream(bytes)) {
            for (var entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    LocalStack.Answer deploy(Class<? extends JetPipeline> pipeline, Map<String, String> settings) {
        return stack.deploy(jar(pipeline), settings, "");
    }

    void undeploy(String name, String version) {
        stack.call("DELETE", "/api/deployments/%s/%s?force=true".formatted(name, version), "")
                .ok();
    }

    /** Whatever a test left, so that one failure causes no other. */
    void undeployAll() {
        stack.get("/api/deployments")
                .ok()
                .valueStream()
                .filter(unit -> unit.path("kind").asString().equals("pipeline"))
                .forEach(unit -> stack.call(
                        "DELETE",
                        "/api/deployments/%s/%s?force=true"
                                .formatted(
                                        unit.path("name").asString(),
                                        unit.path("version").asString()),
                        ""));
    }

    JsonNode status(String pipeline) {
        return stack.get("/api/status").ok().path("pipelines").path(pipeline);
    }

    void awaitCaughtUp(String pipeline) {
        soon().until(() -> status(pipeline), now -> now.path("lag").asLong(-1) == 0);
    }

    IMap<String, Object> map(String name) {
        return stack.platform().hazelcast().getMap(name);
    }

    void awaitMap(String name, Map<String, ?> expected) {
        soon().ignoreExceptions()
                .untilAsserted(() -> assertThat(Map.copyOf(map(name))).isEqualTo(expected));
    }

    /** Each record of a topic as {@code key=value}. */
    List<String> records(String topic) {
        Broker broker = stack.platform().broker();
        var found = new ArrayList<String>();
        broker.topics()
                .describe(topic)
                .orElseThrow()
                .topicPartitions()
                .forEach(partition -> Records.read(
                        broker,
                        partition,
                        0,
                        record -> found.add((record.key() == null ? "" : new String(record.key(), UTF_8)) + "="
                                + new String(record.value(), UTF_8))));
        return found;
    }
}
