package dev.jetlane.gateway.health;

import dev.jetlane.cluster.status.StatusMonitor;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;

/** Gathers the status for a scrape, so that it costs nothing otherwise; at most once a second, since anyone may scrape. */
final class StatusScrapeEndpoint extends PrometheusScrapeEndpoint {
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final StatusMonitor monitor;
    private final StatusGauges gauges;
    private long staleAt = System.nanoTime();

    StatusScrapeEndpoint(StatusMonitor monitor, PrometheusMeterRegistry registry, PrometheusConfig config) {
        super(registry.getPrometheusRegistry(), config.prometheusProperties());
        this.monitor = monitor;
        this.gauges = new StatusGauges(registry);
    }

    /** One at a time, since a gauge is absent for a moment while it is replaced. */
    @Override
    @ReadOperation(producesFrom = PrometheusOutputFormat.class)
    public synchronized WebEndpointResponse<byte[]> scrape(
            PrometheusOutputFormat format, @Nullable Set<String> includedNames) {
        if (System.nanoTime() - staleAt >= 0) {
            gauges.show(monitor.status());
            staleAt = System.nanoTime() + FRESH.toNanos();
        }
        return super.scrape(format, includedNames);
    }
}
