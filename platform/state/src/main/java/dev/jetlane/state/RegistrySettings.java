package dev.jetlane.state;

import dev.jetlane.binding.Framing;
import dev.jetlane.formats.RegisteredSchemas;
import dev.jetlane.formats.RegistryClient;
import dev.jetlane.refusal.Refused;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** The schema registry's settings. They stand among Kafka's client properties, under the names that Confluent's clients use. */
public final class RegistrySettings {
    public static final String URL = "schema.registry.url";

    private static final String PREFIX = "schema.registry.";

    private RegistrySettings() {}

    /** Whether Kafka's clients should not see this property. */
    static boolean isOwn(String name) {
        return name.startsWith(PREFIX) || name.startsWith("basic.auth.") || name.startsWith("bearer.auth.");
    }

    static Framing framing(Map<String, ?> properties) {
        var own = new HashMap<String, String>();
        properties.forEach((name, value) -> {
            if (isOwn(name)) {
                own.put(name.replace(PREFIX, ""), value.toString());
            }
        });
        String url = own.getOrDefault("url", "");
        return url.isBlank()
                ? Framing.NONE
                : new RegisteredSchemas(new RegistryClient(
                        url, own.get("basic.auth.user.info"), own.get("bearer.auth.token"), tls(own)));
    }

    private static @Nullable SSLContext tls(Map<String, String> own) {
        if (own.keySet().stream().noneMatch(name -> name.startsWith("ssl."))) {
            return null;
        }
        try (var factory = new DefaultSslEngineFactory()) {
            factory.configure(new ConfigDef().withClientSslSupport().parse(own));
            return factory.sslContext();
        } catch (KafkaException e) {
            throw Refused.invalid("The settings %sssl.* cannot be used: %s", PREFIX, e.getMessage());
        }
    }
}
