package dev.jetlane.gateway.calls;

import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.gateway.live.LiveReads;
import dev.jetlane.gateway.tokens.Tokens;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.springframework.boot.jetty.ConfigurableJettyWebServerFactory;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Puts the service path in front of the servlet context.  */
@Configuration(proxyBeanMethods = false)
public class CallsConfiguration {
    /** A key is any text. No path is ever mapped to a file, which is what Jetty's stricter default guards. */
    private static final UriCompliance ANY_KEY = UriCompliance.DEFAULT.with(
            "ANY_KEY",
            Violation.AMBIGUOUS_PATH_SEPARATOR,
            Violation.AMBIGUOUS_PATH_SEGMENT,
            Violation.AMBIGUOUS_EMPTY_SEGMENT,
            Violation.AMBIGUOUS_PATH_PARAMETER,
            Violation.AMBIGUOUS_PATH_ENCODING,
            Violation.SUSPICIOUS_PATH_CHARACTERS,
            Violation.ILLEGAL_PATH_CHARACTERS);

    @Bean
    JettyServerCustomizer serviceCalls(
            Dispatcher dispatcher, Tokens tokens, ViewCatalog views, LiveReads liveReads, CrossOrigin crossOrigin) {
        return server -> {
            allowAnyKey(server);
            var calls = new ServiceCalls(
                    dispatcher, tokens, new OwnWrites(dispatcher, views, server.getThreadPool()), liveReads);
            server.setHandler(new FrontHandler(calls, crossOrigin, server.getHandler()));
            // Jetty takes a server whose handlers may change for one that blocks, and hands each request to its pool.
            server.setDynamic(false);
        };
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableJettyWebServerFactory> resumingPool() {
        return factory -> factory.setThreadPool(new ResumingPool());
    }

    @Bean
    ServiceMetrics serviceMetrics(Dispatcher dispatcher, PrometheusMeterRegistry registry) {
        var metrics = new ServiceMetrics(dispatcher);
        registry.getPrometheusRegistry().register(metrics);
        return metrics;
    }

    private static void allowAnyKey(Server server) {
        for (Connector connector : server.getConnectors()) {
            connector
                    .getConnectionFactory(HttpConnectionFactory.class)
                    .getHttpConfiguration()
                    .setUriCompliance(ANY_KEY);
        }
        server.getDescendant(ServletContextHandler.class).getServletHandler().setDecodeAmbiguousURIs(true);
    }
}
