package dev.jetlane.cli.server;

import static java.util.Objects.requireNonNull;

import dev.jetlane.cli.client.Credential;
import dev.jetlane.cli.client.DataFolder;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cluster.Installation;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.RegistrySettings;
import dev.jetlane.state.Secret;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a role reaches the broker. */
public final class KafkaOptions {
    private static final String BOOTSTRAP = "bootstrap.servers";

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "The broker, or several with commas (JETLANE_KAFKA).")
    @Nullable
    String address;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Kafka client properties, such as TLS and SASL settings (JETLANE_KAFKA_CONFIG).")
    @Nullable
    Path file;

    @Option(
            names = "--schema-registry",
            paramLabel = "URL",
            description = "Reads and writes Avro, Protobuf and JSON Schema by this registry (JETLANE_SCHEMA_REGISTRY).")
    @Nullable
    String registry;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "Keeps installations on one broker apart (JETLANE_NAMESPACE; default: jetlane).")
    String namespace = "jetlane";

    /** A client for users' topics only. The caller closes it. */
    public Broker broker() {
        return new Broker(properties(), new Namespace(namespace), null);
    }

    Installation installation(DataFolder data, List<String> members) throws IOException {
        return new Installation(
                properties(),
                new Namespace(namespace),
                new Secret(data.obtain(Credential.SECRET)),
                members.stream().map(String::strip).toList());
    }

    /** The same choices, for another process. */
    List<String> asArguments() {
        var arguments = new ArrayList<>(List.of("--kafka=" + bootstrap(), "--namespace=" + namespace));
        if (file != null) {
            arguments.add("--kafka-config=" + file.toAbsolutePath());
        }
        return arguments;
    }

    /** The choices that may hold a password, which a list of processes must not show. */
    Map<String, String> asEnvironment() {
        return registry == null ? Map.of() : Map.of("JETLANE_SCHEMA_REGISTRY", registry);
    }

    String bootstrap() {
        return requireNonNull(properties().get(BOOTSTRAP));
    }

    /** Whether the user named a broker, by the option or in the file. */
    boolean namesBroker() {
        return address != null || read(file).containsKey(BOOTSTRAP);
    }

    private Map<String, String> properties() {
        Map<String, String> properties = read(file);
        if (address != null) {
            properties.put(BOOTSTRAP, address);
        }
        if (registry != null) {
            properties.put(RegistrySettings.URL, registry);
        }
        properties.putIfAbsent(BOOTSTRAP, "127.0.0.1:9092");
        for (String each : properties.get(BOOTSTRAP).split(",")) {
            if (!each.strip().matches(".+:[0-9]{1,5}")) {
                throw new Failure(
                        "'%s' is not a broker's address; write HOST:PORT, such as 127.0.0.1:9092".formatted(each));
            }
        }
        return properties;
    }

    static Map<String, String> read(@Nullable Path file) {
        var values = new HashMap<String, String>();
        if (file == null) {
            return values;
        }
        try {
            var properties = new Properties();
            // Some editors begin a file with a byte-order mark, which would become part of the first name.
            properties.load(new StringReader(Files.readString(file).replaceFirst("^\\x{FEFF}", "")));
            properties
                    .stringPropertyNames()
                    .forEach(name ->
                            values.put(name, properties.getProperty(name).strip()));
            return values;
        } catch (CharacterCodingException e) {
            throw new Failure(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
