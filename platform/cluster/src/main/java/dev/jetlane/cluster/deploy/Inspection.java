package dev.jetlane.cluster.deploy;

import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.jars.JarCache;
import dev.jetlane.cluster.jars.LoadedJar;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.cluster.member.Code;
import dev.jetlane.cluster.member.DeployedCode;
import dev.jetlane.cluster.member.MemberCall;
import dev.jetlane.dispatcher.handler.Answerer;
import dev.jetlane.refusal.Refused;
import dev.jetlane.views.Views;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** What a member found in a jar. */
record Inspection(List<Declared> units, List<WantedTopic> topics) implements Serializable {
    /**
     * A unit that is not deployed yet.
     *
     * @param sameAs the generation of the deployed unit whose content it repeats, or 0
     */
    record Declared(Unit unit, long sameAs) implements Serializable {}

    record WantedTopic(String name, int partitions, boolean compact) implements Serializable {}

    static MemberCall<Inspection> of(StoredJar jar, long revision) {
        return (member, context) -> {
            try (JarCache.Hold hold = context.code().hold(jar)) {
                // Whatever would fail its job should refuse the deploy now.
                hold.jar().spec().folds().forEach(Views::check);
                hold.jar().spec().services().forEach(service -> new Answerer(service, context.backend(member)));
                return inspect(jar, hold.jar(), context.stateAt(revision), context.code());
            } catch (LinkageError | TypeNotPresentException e) {
                throw Refused.invalid("The jar needs a class that cannot be loaded: %s", e);
            }
        };
    }

    private static Inspection inspect(StoredJar stored, LoadedJar jar, ControlState state, DeployedCode deployed) {
        DeploymentSpec spec = jar.spec();
        List<Declared> units = Stream.concat(
                        spec.folds().stream().map(fold -> Unit.of(fold, stored, null)),
                        spec.services().stream().map(service -> Unit.of(service, stored)))
                .map(unit -> new Declared(
                        unit,
                        state.get(Unit.ALL, unit.key())
                                .filter(old -> hasSameContent(old, jar, deployed))
                                .map(Unit::generation)
                                .orElse(0L)))
                .toList();
        return new Inspection(
                units,
                spec.topics().stream()
                        .map(topic -> new WantedTopic(topic.name(), topic.partitions(), topic.compact()))
                        .toList());
    }

    private static boolean hasSameContent(Unit old, LoadedJar jar, DeployedCode deployed) {
        try (Code code = deployed.open(old)) {
            return old.jar() != null
                    && code.jar().fingerprint(old::declarationIn).equals(jar.fingerprint(old::declarationIn));
        }
    }
}
