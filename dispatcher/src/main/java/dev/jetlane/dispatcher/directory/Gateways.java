package dev.jetlane.dispatcher.directory;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** The reports of all live gateways. A gateway that stops reporting drops out after {@link #REPORT_LIFE}. Thread-safe. */
public final class Gateways {
    public static final Duration REPORT_PERIOD = Duration.ofSeconds(1);
    public static final Duration REPORT_LIFE = Duration.ofSeconds(4);

    private final IMap<String, String> reports;

    public Gateways(HazelcastInstance hazelcast) {
        reports = hazelcast.getMap(ServiceMaps.GATEWAYS);
    }

    public CompletionStage<Void> report(GatewayReport report) {
        return reports.setAsync(
                report.gateway(), DirectoryJson.write(report), REPORT_LIFE.toSeconds(), TimeUnit.SECONDS);
    }

    public CompletionStage<String> leave(String gateway) {
        return reports.removeAsync(gateway);
    }

    /** Blocks. */
    public List<GatewayReport> reports() {
        return reports.values().stream()
                .map(json -> DirectoryJson.read(json, GatewayReport.class))
                .toList();
    }

    /** Waits until every gateway routes by this revision or a later one; false at the timeout. */
    public boolean awaitFollowed(long revision, Duration timeout) {
        return Waiting.until(() -> reports().stream().allMatch(report -> report.revision() >= revision), timeout);
    }

    /** Whether every gateway follows the revision that removed the version, and has nothing in flight to it. Blocks. */
    public boolean isDrained(VersionId id, long revision) {
        return reports().stream()
                .allMatch(report -> report.revision() >= revision
                        && report.versions().stream()
                                .noneMatch(stats -> stats.id().equals(id) && stats.inFlight() > 0));
    }

    /** Waits until {@link #isDrained}; false at the timeout. */
    public boolean awaitDrained(VersionId id, long revision, Duration timeout) {
        return Waiting.until(() -> isDrained(id, revision), timeout);
    }
}
