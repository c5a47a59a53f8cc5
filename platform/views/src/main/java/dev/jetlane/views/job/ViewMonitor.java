package dev.jetlane.views.job;

import com.hazelcast.jet.core.metrics.Metric;
import com.hazelcast.jet.core.metrics.Metrics;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.exchange.ViewReport;
import dev.jetlane.views.exchange.WriterReport;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.log.ViewLog;
import dev.jetlane.views.status.StatusReader;
import dev.jetlane.views.status.ViewStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What the first writer does for the whole view now and then. Nothing that is stored or served relies on it. */
final class ViewMonitor {
    /** Lag can grow with no commit, so the figures are worked out at every so many looks regardless. */
    private static final int LOOKS_AT_REST = 15;

    private final ViewLayout layout;
    private final Broker broker;
    private final ViewExchange exchange;
    private final ViewLog log;
    private final StatusReader status;
    private final String loop;
    private volatile Map<Metric, ToLongFunction<ViewStatus>> metrics = Map.of();
    private Map<TopicPartition, OffsetAndMetadata> mirrored = Map.of();
    private long cutBefore;
    private long shownStamps;
    private int looks;

    ViewMonitor(WriterSeat seat, CodeRunner runner) {
        this.layout = seat.layout();
        this.broker = seat.broker();
        this.exchange = seat.exchange();
        this.log = seat.log();
        this.loop = seat.topics().loop();
        this.status = new StatusReader(seat.member(), broker, layout.id());
        runner.repeat(Duration.ofSeconds(2), this::look);
        runner.repeat(Duration.ofSeconds(30), () -> cutCheckpoints(seat.execution()));
    }

    /** Jet ties a metric to the processor on whose thread it is first asked for. */
    void registerMetrics() {
        if (metrics.isEmpty()) {
            metrics = Map.of(
                    Metrics.threadSafeMetric("lag"), ViewStatus::lag,
                    Metrics.threadSafeMetric("rows"), ViewStatus::rows,
                    Metrics.threadSafeMetric("deadLetters"), ViewStatus::deadLetters,
                    Metrics.threadSafeMetric("events"), ViewStatus::events);
        }
    }

    /** A view that has not committed asks the broker nothing. */
    private void look() {
        ViewReport report = exchange.report();
        long stamps = report.writers().stream().mapToLong(WriterReport::stamp).sum();
        if (stamps != shownStamps || ++looks >= LOOKS_AT_REST) {
            updateMetrics();
            mirrorPositions(report);
            shownStamps = stamps;
            looks = 0;
        }
    }

    private void updateMetrics() {
        ViewStatus figures =
                status.read(layout.sources().stream().map(TopicInfo::name).toList());
        metrics.forEach((metric, figure) -> metric.set(figure.applyAsLong(figures)));
    }

    /** Shows the positions to Kafka's tools. */
    private void mirrorPositions(ViewReport report) {
        var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
        report.checkpoint()
                .map(Checkpoint::least)
                .ifPresent(reached -> layout.partitions()
                        .forEach(partition -> reached.in(partition.topic())
                                .ifPresent(position -> offsets.put(
                                        partition, new OffsetAndMetadata(position.next(partition.partition()))))));
        if (!offsets.isEmpty() && !offsets.equals(mirrored)) {
            broker.topics()
                    .await(broker.admin()
                            .alterConsumerGroupOffsets(layout.id().group(broker.namespace()), offsets)
                            .all());
            mirrored = offsets;
        }
    }

    /** The run's first checkpoint covers every shard, so it stays until each writer has reported a later one. */
    private void cutCheckpoints(long execution) {
        ViewReport report = exchange.report();
        if (exchange.start(execution).isPresent() && report.checkpoint().isPresent()) {
            long needed = report.writers().stream()
                    .mapToLong(WriterReport::checkpointOffset)
                    .min()
                    .orElse(0);
            if (needed > cutBefore) {
                log.cutCheckpoints(needed);
                cutBefore = needed;
                report.checkpoint().flatMap(reached -> reached.least().in(loop)).ifPresent(this::cut);
            }
        }
    }

    private void cut(TopicPosition applied) {
        broker.admin()
                .deleteRecords(IntStream.range(0, applied.partitions().size())
                        .boxed()
                        .collect(Collectors.toMap(
                                partition -> new TopicPartition(loop, partition),
                                partition -> RecordsToDelete.beforeOffset(applied.next(partition)))));
    }
}
