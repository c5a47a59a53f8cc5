package dev.jetlane.cluster.units;

import dev.jetlane.api.View;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.dispatcher.VersionId;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One version of a service. */
public record ServiceUnit(
        String name, String version, long generation, Instant deployedAt, StoredJar jar, Serving serving)
        implements Unit {
    /** What gateways must know to call it. */
    public record Serving(List<String> reads, boolean tokenRequired, boolean idempotentPost) implements Serializable {}

    /** A unit that is not deployed yet. */
    public static ServiceUnit of(ServiceSpec service, StoredJar jar) {
        List<String> reads = service.reads().stream().map(View::name).distinct().toList();
        var serving = new Serving(reads, service.tokenRequired(), service.idempotentPost());
        return new ServiceUnit(service.name(), service.version(), 0, Instant.EPOCH, jar, serving);
    }

    public VersionId versionId() {
        return new VersionId(name, version);
    }

    @Override
    public List<VersionId> routed() {
        return List.of(versionId());
    }

    @Override
    public String jobName() {
        return versionId().jobName();
    }

    @Override
    public List<String> reads() {
        return serving.reads();
    }

    @Override
    public Optional<?> findIn(DeploymentSpec spec) {
        return spec.services().stream()
                .filter(one -> key().equals(Unit.key(one.name(), one.version())))
                .findFirst();
    }

    @Override
    public String kind() {
        return "service";
    }

    @Override
    public ServiceUnit deployedBy(ControlChange change) {
        return new ServiceUnit(name, version, change.revision(), change.time(), jar, serving);
    }

    @Override
    public String toString() {
        return kind() + " " + key();
    }
}
