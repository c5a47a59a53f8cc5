package dev.jetlane.gateway.health;

import dev.jetlane.cluster.status.Readiness;
import dev.jetlane.cluster.status.StatusMonitor;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.web.WebEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementContextAutoConfiguration;
import org.springframework.boot.actuate.endpoint.web.EndpointMediaTypes;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.actuate.endpoint.CompositeHealthDescriptor;
import org.springframework.boot.health.autoconfigure.actuate.endpoint.HealthEndpointAutoConfiguration;
import org.springframework.boot.health.autoconfigure.contributor.HealthContributorAutoConfiguration;
import org.springframework.boot.health.autoconfigure.registry.HealthContributorRegistryAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.jvm.JvmMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.system.SystemMetricsAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.module.SimpleModule;

/** Names the parts of Actuator that are used. No other endpoint exists, and no registry that pushes. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    EndpointAutoConfiguration.class,
    WebEndpointAutoConfiguration.class,
    ManagementContextAutoConfiguration.class,
    HealthContributorAutoConfiguration.class,
    HealthContributorRegistryAutoConfiguration.class,
    HealthEndpointAutoConfiguration.class,
    MetricsAutoConfiguration.class,
    JvmMetricsAutoConfiguration.class,
    SystemMetricsAutoConfiguration.class,
    PrometheusMetricsExportAutoConfiguration.class,
})
public class ActuatorConfiguration {
    /** For the gateway's environment. */
    public static final Map<String, Object> SETTINGS = Map.of(
            "management.endpoints.web.exposure.include",
            "health,prometheus",
            "management.endpoints.web.discovery.enabled",
            false,
            "management.endpoint.health.show-details",
            "always",
            "management.endpoint.health.group.liveness.include",
            "ping",
            "management.endpoint.health.group.readiness.include",
            "jetlane",
            "management.metrics.use-global-registry",
            false,
            // Anyone may scrape, and these have the working directory and the JVM's build as labels.
            "management.metrics.enable.disk",
            false,
            "management.metrics.enable.jvm.info",
            false);

    private static final String CONTROLLER_ENDPOINTS = "controllerEndpointHandlerMapping";

    /** Actuator's deprecated controller endpoints would add a second, empty mapping of controllers. */
    @Bean
    static BeanDefinitionRegistryPostProcessor noControllerEndpoints() {
        return beans -> {
            if (beans.containsBeanDefinition(CONTROLLER_ENDPOINTS)) {
                beans.removeBeanDefinition(CONTROLLER_ENDPOINTS);
            }
        };
    }

    @Bean
    HealthIndicator jetlaneHealthIndicator(StatusMonitor monitor) {
        return () -> {
            Readiness readiness = monitor.readiness();
            return (readiness.ready() ? Health.up() : Health.down())
                    .withDetail(HealthSerializer.WAITING_FOR, readiness.waitingFor())
                    .build();
        };
    }

    @Bean
    JacksonModule healthModule() {
        return new SimpleModule("health").addSerializer(CompositeHealthDescriptor.class, new HealthSerializer());
    }

    @Bean
    EndpointMediaTypes endpointMediaTypes() {
        return new EndpointMediaTypes("application/json");
    }

    @Bean
    StatusScrapeEndpoint prometheusEndpoint(
            StatusMonitor monitor, PrometheusMeterRegistry registry, PrometheusConfig config) {
        return new StatusScrapeEndpoint(monitor, registry, config);
    }
}
