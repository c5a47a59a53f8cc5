package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.pipelines.DeclaredPipeline;
import dev.jetlane.pipelines.PipelineId;
import dev.jetlane.pipelines.PipelineShape;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One version of a Jet pipeline. */
public record PipelineUnit(
        String name, String version, long generation, Instant deployedAt, StoredJar jar, PipelineShape shape)
        implements Unit {

    /** A unit that is not deployed yet. */
    public static PipelineUnit of(DeclaredPipeline pipeline, StoredJar jar) {
        return new PipelineUnit(pipeline.name(), pipeline.version(), 0, Instant.EPOCH, jar, pipeline.shape());
    }

    public PipelineId pipelineId() {
        return new PipelineId(name, version, generation);
    }

    /** The services whose request maps it reads and whose response maps it writes. A version is empty for one with no route. */
    public List<VersionId> answers() {
        return shape.maps().stream()
                .filter(map -> map.endsWith(ServiceMaps.RESPONSE_SUFFIX))
                .map(map -> map.substring(0, map.length() - ServiceMaps.RESPONSE_SUFFIX.length()))
                .flatMap(service -> shape.journals().stream().flatMap(journal -> versionOf(service, journal)))
                .toList();
    }

    private static Stream<VersionId> versionOf(String service, String journal) {
        int end = journal.length() - ServiceMaps.REQUEST_SUFFIX.length();
        String version = end > service.length() ? journal.substring(service.length() + 1, end) : "";
        return Stream.of(new VersionId(service, version))
                .filter(id -> id.requestMap().equals(journal) && !version.contains("_"));
    }

    @Override
    public List<VersionId> routed() {
        return answers().stream().filter(id -> !id.version().isEmpty()).toList();
    }

    /** What it fills for good, which leaves out response maps. */
    public List<String> filledMaps() {
        return shape.maps().stream()
                .filter(map -> !map.endsWith(ServiceMaps.RESPONSE_SUFFIX))
                .toList();
    }

    @Override
    public List<String> reads() {
        return shape.views();
    }

    /** A jar's pipelines are no part of what its applications declare. */
    @Override
    public Optional<?> findIn(DeploymentSpec spec) {
        return Optional.empty();
    }

    @Override
    public String kind() {
        return "pipeline";
    }

    @Override
    public PipelineUnit deployedBy(ControlChange change) {
        return new PipelineUnit(name, version, change.revision(), change.time(), jar, shape);
    }

    @Override
    public String toString() {
        return kind() + " " + key();
    }
}
