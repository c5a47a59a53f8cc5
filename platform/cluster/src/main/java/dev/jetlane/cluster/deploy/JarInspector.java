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
import dev.jetlane.cluster.jars.VersionOverride;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.cluster.units.ServiceUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewUnit;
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
            List<Unit> units = Stream.concat(
                            units(spec, stored), pipelines.stream().map(one -> PipelineUnit.of(one, stored)))
                    .toList();
            return new Inspection(
                    (stored.version() == null ? units : lessUnchanged(units, hold.jar(), state))
                            .stream()
                                    .map(unit ->
                                            declared(unit, hold.jar(), state).indexedAsIn(spec.folds()))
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

    /**
     * Under a version that the deploy gives, what the settings leave as it is keeps its deployed version, so that it is
     * neither built nor run twice. Where that would leave nothing, the deploy asks for just that.
     */
    private List<Unit> lessUnchanged(List<Unit> units, LoadedJar jar, ControlState state) {
        List<Unit> kept = units.stream()
                .map(unit -> unit instanceof ServiceUnit
                                || state.get(Unit.ALL, unit.key()).isPresent()
                        ? unit
                        : Unit.versionsOf(state, unit.name()).stream()
                                .filter(old -> !(old instanceof ViewUnit) || ActiveVersion.is(state, old))
                                .filter(old -> hasSameContent(old, unit, jar))
                                .findFirst()
                                .orElse(unit))
                .toList();
        return kept.stream().anyMatch(units::contains) ? kept : units;
    }

    private Declared declared(Unit unit, LoadedJar jar, ControlState state) {
        if (state.all(Unit.ALL).containsValue(unit)) {
            return new Declared(unit, unit.generation());
        }
        return new Declared(
                unit,
                state.get(Unit.ALL, unit.key())
                        .filter(old -> hasSameContent(old, unit, jar))
                        .map(Unit::generation)
                        .orElse(0L));
    }

    /** Their versions do not count. */
    private boolean hasSameContent(Unit old, Unit unit, LoadedJar jar) {
        if (!old.kind().equals(unit.kind()) || old.jar() == null) {
            return false;
        }
        try (UnitCode code = deployed.open(old)) {
            if (old instanceof PipelineUnit) {
                return code.jar()
                        .fingerprint(old.name(), old.version())
                        .equals(jar.fingerprint(unit.name(), unit.version()));
            }
            return code.jar()
                    .fingerprint(spec -> VersionOverride.of(old.declarationIn(spec), unit.version()))
                    .equals(jar.fingerprint(unit::declarationIn));
        }
    }
}
