package dev.jetlane.gateway.health;

import dev.jetlane.cluster.status.Status;
import dev.jetlane.cluster.status.StatusMonitor;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Adds the installation's figures to the registry at each scrape, and at most once a second, since anyone may scrape. */
@RestController
final class MetricsController {
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final StatusMonitor monitor;
    private final PrometheusMeterRegistry registry;
    private final List<Consumer<Status>> updates = new ArrayList<>();
    private long staleAt = System.nanoTime();

    MetricsController(StatusMonitor monitor, PrometheusMeterRegistry registry) {
        this.monitor = monitor;
        this.registry = registry;
        single("ready", "1 where this gateway is ready", status -> status.ready() ? 1 : 0);
        single(
                "broker.reachable",
                "1 where the broker answers",
                status -> status.broker().reachable() ? 1 : 0);
        single("members", "Members of the cluster", status -> status.members().size());
        single("gateways", "Gateways that are running", Status::gateways);
        perView("rows", "Rows of a view", Status.Fold::rows);
        perView("bytes", "Size of a view's rows as JSON", Status.Fold::bytes);
        perView("lag", "Records that a view has not read; -1 where unknown", Status.Fold::lag);
        perView("events", "Events that a view has read", Status.Fold::events);
        perView("dead.letters", "Dead letters that have not been replayed", Status.Fold::deadLetters);
        perView("missed", "Records that retention removed before a view read them", Status.Fold::missed);
    }

    @GetMapping("/actuator/prometheus")
    synchronized ResponseEntity<String> scrape() {
        if (System.nanoTime() - staleAt >= 0) {
            Status status = monitor.status();
            updates.forEach(update -> update.accept(status));
            staleAt = System.nanoTime() + FRESH.toNanos();
        }
        return ResponseEntity.ok()
                .header("Content-Type", "text/plain;version=0.0.4;charset=utf-8")
                .body(registry.scrape());
    }

    private void single(String name, String help, ToLongFunction<Status> value) {
        gauge(name, help, status -> Stream.of(MultiGauge.Row.of(Tags.empty(), value.applyAsLong(status))));
    }

    private void perView(String name, String help, ToLongFunction<Status.Fold> value) {
        gauge(
                "view." + name,
                help,
                status -> status.views().entrySet().stream()
                        .flatMap(view -> view.getValue().versions().values().stream()
                                .map(fold -> MultiGauge.Row.of(
                                        Tags.of("view", view.getKey(), "version", fold.version()),
                                        value.applyAsLong(fold)))));
    }

    private void gauge(String name, String help, Function<Status, Stream<MultiGauge.Row<Number>>> rows) {
        MultiGauge gauge =
                MultiGauge.builder("jetlane." + name).description(help).register(registry);
        updates.add(status -> gauge.register(rows.apply(status).toList(), true));
    }
}
