package dev.jetlane.messaging.client.spring;

import dev.jetlane.messaging.client.RemoteSubscriptions;
import dev.jetlane.messaging.client.SubscriptionClient;
import java.net.URI;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/**
 * Runs {@link JetlaneListener} methods against the gateway at {@code jetlane.url}, with {@code jetlane.data-token} or
 * else {@code jetlane.token}. An application with no listener needs neither. A {@link SubscriptionClient} bean of the
 * application's own takes the place of ours.
 */
@AutoConfiguration
public class JetlaneListenerAutoConfiguration {
    private JetlaneListenerAutoConfiguration() {}

    @Bean
    static Listeners jetlaneListeners(ObjectProvider<SubscriptionClient> client, Environment environment) {
        return new Listeners(client, environment);
    }

    @Bean
    @Lazy
    @ConditionalOnMissingBean
    static SubscriptionClient jetlaneSubscriptionClient(Environment environment) {
        String token = environment.resolvePlaceholders("${jetlane.data-token:${jetlane.token:}}");
        if (token.isBlank()) {
            throw new IllegalStateException("Jetlane needs a token; set JETLANE_DATA_TOKEN or jetlane.data-token");
        }
        return new RemoteSubscriptions(
                URI.create(environment.getProperty("jetlane.url", "http://127.0.0.1:8888")), token);
    }
}
