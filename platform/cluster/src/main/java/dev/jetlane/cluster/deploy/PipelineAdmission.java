package dev.jetlane.cluster.deploy;

import dev.jetlane.api.spec.Names;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.pipelines.OwnNames;
import dev.jetlane.refusal.Refused;
import java.util.List;

/** Keeps pipelines out of what belongs to Jetlane or to another unit, whichever of the two is deployed first. */
final class PipelineAdmission {
    private PipelineAdmission() {}

    /** @param all every unit that would be deployed or is still being removed */
    static void check(Unit added, List<Unit> all) {
        if (added instanceof PipelineUnit pipeline) {
            checkAlone(pipeline);
        }
        for (Unit other : all) {
            if (!other.equals(added)) {
                checkPair(added, other);
                checkPair(other, added);
            }
        }
    }

    /** Whether these are versions of one service, though one is a pipeline, so that they may share its name. */
    static boolean shareRoute(Unit one, Unit other) {
        return List.of(one, other).stream()
                .allMatch(unit ->
                        unit.routed().stream().anyMatch(id -> id.service().equals(unit.name())));
    }

    private static void checkAlone(PipelineUnit pipeline) {
        pipeline.shape().reads().forEach(Admission::checkTopic);
        for (String topic : pipeline.shape().writes()) {
            if (OwnNames.isTopic(topic)) {
                throw Refused.invalid(
                        "The %s would write to the topic '%s', which is Jetlane's own; use another", pipeline, topic);
            }
        }
        for (String map : pipeline.shape().maps()) {
            if (OwnNames.isMap(map) || map.endsWith(ServiceMaps.REQUEST_SUFFIX)) {
                throw Refused.invalid(
                        "The %s would write to '%s', which is Jetlane's own; use another name", pipeline, map);
            }
            if (map.endsWith(ServiceMaps.RESPONSE_SUFFIX)
                    && pipeline.answers().stream()
                            .noneMatch(id -> id.responseMap().equals(map))) {
                throw Refused.invalid(
                        "The %s would write to '%s', a service's response map, without reading the journal of one of its request maps",
                        pipeline, map);
            }
        }
        pipeline.answers().forEach(id -> Names.requireService(id.service()));
        pipeline.routed().forEach(id -> Names.requireVersion(id.service(), id.version()));
    }

    private static void checkPair(Unit one, Unit other) {
        if (!(one instanceof PipelineUnit pipeline)) {
            return;
        }
        for (String map : pipeline.shape().maps()) {
            if (other instanceof FoldUnit && (map.equals(other.name()) || map.startsWith(other.name() + "."))) {
                throw Refused.conflict(
                        "The %s and the %s would both write to the map '%s'; give one another name",
                        pipeline, other, map);
            }
        }
        List<VersionId> theirs = other instanceof PipelineUnit second ? second.answers() : other.routed();
        for (VersionId id : pipeline.answers()) {
            if (theirs.contains(id)) {
                throw Refused.conflict(
                        "The %s and the %s would both answer the requests in '%s'; give one another version",
                        pipeline, other, id.requestMap());
            }
        }
    }
}
