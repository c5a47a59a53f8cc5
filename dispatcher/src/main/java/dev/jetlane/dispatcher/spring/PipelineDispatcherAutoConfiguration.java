package dev.jetlane.dispatcher.spring;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.DispatcherOptions;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * Provides a {@link PipelineDispatcherFactory}, on the application's own {@link HazelcastInstance} bean if it has one.
 * The beans are lazy, so an application that never asks for the factory connects to nothing.
 */
@AutoConfiguration(afterName = "org.springframework.boot.hazelcast.autoconfigure.HazelcastAutoConfiguration")
@ConditionalOnClass(DeferredResult.class)
@EnableConfigurationProperties(PipelineDispatcherProperties.class)
@Lazy
public class PipelineDispatcherAutoConfiguration {
    @Bean(destroyMethod = "shutdown")
    @ConditionalOnMissingBean
    HazelcastInstance pipelineHazelcast(PipelineDispatcherProperties properties, BeanFactory beans) {
        List<String> packages = AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
        return new HazelcastStarter(properties, packages).start();
    }

    @Bean
    @ConditionalOnMissingBean
    Dispatcher pipelineDispatcher(HazelcastInstance hazelcast, PipelineDispatcherProperties properties) {
        return Dispatcher.start(
                hazelcast,
                DispatcherOptions.forLibrary().withTimeout(Duration.ofMillis(properties.requestTimeoutMs())));
    }

    @Bean
    @ConditionalOnMissingBean
    PipelineDispatcherFactory pipelineDispatcherFactory(HazelcastInstance hazelcast, Dispatcher dispatcher) {
        return new PipelineDispatcherFactory(hazelcast, dispatcher);
    }
}
