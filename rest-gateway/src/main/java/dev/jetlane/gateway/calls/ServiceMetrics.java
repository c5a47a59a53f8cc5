package dev.jetlane.gateway.calls;

import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.directory.Latencies;
import dev.jetlane.dispatcher.directory.VersionStats;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The dispatcher's counts for Prometheus. They are read at each scrape, so versions come and go with no bookkeeping. */
final class ServiceMetrics implements MultiCollector {
    /** One bucket for each doubling is enough for a dashboard. */
    private static final int MERGED_BUCKETS = 4;

    private final Dispatcher dispatcher;

    ServiceMetrics(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    @Override
    public MetricSnapshots collect() {
        List<VersionStats> all = dispatcher.stats();
        var seconds = HistogramSnapshot.builder()
                .name("jetlane_service_duration_seconds")
                .help("How long calls took");
        all.forEach(stats -> seconds.dataPoint(histogram(stats)));
        return MetricSnapshots.of(
                counter("jetlane_service_requests", "Calls that were finished", all, VersionStats::requests),
                counter("jetlane_service_errors", "Calls that ended with 500 or above", all, VersionStats::errors),
                counter("jetlane_service_shed", "Calls refused because of overload", all, VersionStats::shed),
                gauge("jetlane_service_in_flight", "Calls under way", all, VersionStats::inFlight),
                gauge(
                        "jetlane_service_ready",
                        "1 where the version answers probes",
                        all,
                        stats -> stats.ready() ? 1 : 0),
                seconds.build());
    }

    private static CounterSnapshot counter(
            String name, String help, List<VersionStats> all, ToDoubleFunction<VersionStats> value) {
        var counter = CounterSnapshot.builder().name(name).help(help);
        all.forEach(stats -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels(stats))
                .value(value.applyAsDouble(stats))
                .build()));
        return counter.build();
    }

    private static GaugeSnapshot gauge(
            String name, String help, List<VersionStats> all, ToDoubleFunction<VersionStats> value) {
        var gauge = GaugeSnapshot.builder().name(name).help(help);
        all.forEach(stats -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels(stats))
                .value(value.applyAsDouble(stats))
                .build()));
        return gauge.build();
    }

    private static HistogramDataPointSnapshot histogram(VersionStats stats) {
        double[] bounds = new double[Latencies.BUCKETS / MERGED_BUCKETS];
        long[] counts = new long[bounds.length];
        for (int bucket = 0; bucket < Latencies.BUCKETS; bucket++) {
            bounds[bucket / MERGED_BUCKETS] = Latencies.upperBound(bucket).toNanos() / 1e9;
            counts[bucket / MERGED_BUCKETS] += stats.latencies().counts()[bucket];
        }
        bounds[bounds.length - 1] = Double.POSITIVE_INFINITY;
        return HistogramDataPointSnapshot.builder()
                .labels(labels(stats))
                .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                .sum(stats.latencies().totalNanos() / 1e9)
                .build();
    }

    private static Labels labels(VersionStats stats) {
        return Labels.of("service", stats.id().service(), "version", stats.id().version());
    }
}
