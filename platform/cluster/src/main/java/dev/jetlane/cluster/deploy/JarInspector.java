package dev.jetlane.cluster.deploy;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.code.UnitCode;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.deploy.Inspection.Declared;
import dev.jetlane.cluster.jars.JarCache;
import dev.jetlane.cluster.jars.LoadedJar;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.cluster.units.ServiceUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.dispatcher.handler.Answerer;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.pipelines.DeclaredPipeline;
import dev.jetlane.refusal.Refused;
import dev.jetlane.views.Views;
import java.util.List;
import java.util.stream.Stream;

/** Loads a jar on a member and says what it declares, so that no gateway ever runs an application's code. */
public record JarInspector(Control control, DeployedCode deployed, Backend backend, HazelcastInstance member) {
    /** Compares the jar's units with those of the given revision. */
    Inspection inspect(StoredJar stored, long revision) {
        try (JarCache.Hold hold = deployed.hold(stored)) {
            DeploymentSpec spec = hold.jar().spec();
            // Whatever would fail its job should refuse the deploy now.
            spec.folds().forEach(Views::check);
            spec.services().forEach(service -> new Answerer(service, backend));
            List<DeclaredPipeline> pipelines = hold.jar().pipelines();
            pipelines.forEach(pipeline -> pipeline.check(member));
            ControlState state = control.stateAt(revision);
            return new Inspection(
                    Stream.concat(units(spec, stored), pipelines.stream().map(one -> PipelineUnit.of(one, stored)))
                            .map(unit -> declared(unit, hold.jar(), state))
                            .toList(),
                    Stream.concat(spec.topics().stream(), pipelines.stream().flatMap(one -> one.topics().stream()))
                            .map(topic -> new Inspection.WantedTopic(topic.name(), topic.partitions(), topic.compact()))
                            .toList());
        } catch (LinkageError | TypeNotPresentException e) {
            throw Refused.invalid("The jar needs a class that cannot be loaded: %s", e);
        }
    }

    private static Stream<Unit> units(DeploymentSpec spec, StoredJar jar) {
        return Stream.concat(
                spec.folds().stream().map(fold -> FoldUnit.of(fold, jar)),
                spec.services().stream().map(service -> ServiceUnit.of(service, jar)));
    }

    private Declared declared(Unit unit, LoadedJar jar, ControlState state) {
        return new Declared(
                unit,
                state.get(Unit.ALL, unit.key())
                        .filter(old -> old.kind().equals(unit.kind()) && hasSameContent(old, jar))
                        .map(Unit::generation)
                        .orElse(0L));
    }

    private boolean hasSameContent(Unit old, LoadedJar jar) {
        try (UnitCode code = deployed.open(old)) {
            if (old instanceof PipelineUnit) {
                return code.jar()
                        .fingerprint(old.name(), old.version())
                        .equals(jar.fingerprint(old.name(), old.version()));
            }
            return old.jar() != null
                    && code.jar().fingerprint(old::declarationIn).equals(jar.fingerprint(old::declarationIn));
        }
    }
}
