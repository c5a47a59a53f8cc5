package dev.jetlane.dispatcher.spring;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.client.config.XmlClientConfigBuilder;
import com.hazelcast.client.config.YamlClientConfigBuilder;
import com.hazelcast.config.Config;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.SerializationConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.internals.SafeHazelcast;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/**
 * Starts the member or client of an application that has no Hazelcast bean: from its Hazelcast file where it has one,
 * and otherwise on loopback with {@link SafeHazelcast}'s settings.
 *
 * @param packages the application's own, whose classes it may deserialize
 */
record HazelcastStarter(PipelineDispatcherProperties properties, List<String> packages) {
    private static final String LOOPBACK = "127.0.0.1";

    HazelcastInstance start() {
        try {
            return properties.embedHazelcast()
                    ? Hazelcast.newHazelcastInstance(member())
                    : HazelcastClient.newHazelcastClient(client());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read hazelcast_config_file " + properties.hazelcastConfigFile(), e);
        }
    }

    private Config member() throws IOException {
        String file = properties.hazelcastConfigFile();
        Config config;
        if (file != null) {
            config = Config.loadFromFile(new File(file));
        } else if (hasStandardFile("hazelcast.config", "hazelcast")) {
            config = Config.load();
        } else {
            config = SafeHazelcast.member(properties.clusterName(), LOOPBACK, properties.port(), properties.members());
            allowPackages(config.getSerializationConfig());
        }
        Map<String, MapConfig> own = Map.copyOf(config.getMapConfigs());
        ServiceMaps.configure(config);
        own.values().forEach(config::addMapConfig);
        return SafeHazelcast.keepLocal(config);
    }

    private ClientConfig client() throws IOException {
        String file = properties.hazelcastConfigFile();
        if (file != null) {
            return SafeHazelcast.keepLocal(
                    file.endsWith(".xml")
                            ? new XmlClientConfigBuilder(new File(file)).build()
                            : new YamlClientConfigBuilder(new File(file)).build());
        }
        if (hasStandardFile("hazelcast.client.config", "hazelcast-client")) {
            return SafeHazelcast.keepLocal(ClientConfig.load());
        }
        List<String> members =
                properties.members().isEmpty() ? List.of(LOOPBACK + ":" + properties.port()) : properties.members();
        ClientConfig config = SafeHazelcast.client(properties.clusterName(), members);
        allowPackages(config.getSerializationConfig());
        return config;
    }

    private void allowPackages(SerializationConfig serialization) {
        packages.forEach(name ->
                serialization.getJavaSerializationFilterConfig().getWhitelist().addPrefixes(name + "."));
    }

    /** Whether Hazelcast's own search finds a file. Without one it would fall back to its unsafe defaults. */
    private static boolean hasStandardFile(String systemProperty, String name) {
        return System.getProperty(systemProperty) != null
                || Stream.of(".xml", ".yaml", ".yml")
                        .map(suffix -> name + suffix)
                        .anyMatch(file -> new File(file).exists() || new ClassPathResource(file).exists());
    }
}
