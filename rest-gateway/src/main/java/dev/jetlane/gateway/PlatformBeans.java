package dev.jetlane.gateway;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.Platform;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.deploy.Deployments;
import dev.jetlane.cluster.routes.Routes;
import dev.jetlane.cluster.sql.ViewQueries;
import dev.jetlane.cluster.status.PipelineCatalog;
import dev.jetlane.cluster.status.StatusMonitor;
import dev.jetlane.cluster.views.Upgrades;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.messaging.subscription.Subscriptions;
import dev.jetlane.messaging.webhook.Webhooks;
import dev.jetlane.state.Broker;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Hands out the platform's parts, so that each controller asks for just those that it uses. */
@Configuration(proxyBeanMethods = false)
class PlatformBeans {
    // The platform owns these and closes them, so Spring must not.
    @Bean(destroyMethod = "")
    HazelcastInstance hazelcast(Platform platform) {
        return platform.hazelcast();
    }

    @Bean(destroyMethod = "")
    Broker broker(Platform platform) {
        return platform.broker();
    }

    @Bean(destroyMethod = "")
    Control control(Platform platform) {
        return platform.control();
    }

    @Bean(destroyMethod = "")
    Dispatcher dispatcher(Platform platform) {
        return platform.dispatcher();
    }

    @Bean(destroyMethod = "")
    Publisher publisher(Platform platform) {
        return platform.publisher();
    }

    @Bean(destroyMethod = "")
    Subscriptions subscriptions(Platform platform) {
        return platform.subscriptions();
    }

    @Bean(destroyMethod = "")
    Webhooks webhooks(Platform platform) {
        return platform.webhooks();
    }

    @Bean(destroyMethod = "")
    ViewCatalog views(Platform platform) {
        return platform.views();
    }

    @Bean(destroyMethod = "")
    PipelineCatalog pipelines(Platform platform) {
        return platform.pipelines();
    }

    @Bean(destroyMethod = "")
    Routes routes(Platform platform) {
        return platform.routes();
    }

    @Bean(destroyMethod = "")
    Deployments deployments(Platform platform) {
        return platform.deployments();
    }

    @Bean(destroyMethod = "")
    Upgrades upgrades(Platform platform) {
        return platform.upgrades();
    }

    @Bean(destroyMethod = "")
    ViewQueries queries(Platform platform) {
        return platform.queries();
    }

    @Bean(destroyMethod = "")
    StatusMonitor monitor(Platform platform) {
        return platform.monitor();
    }
}
