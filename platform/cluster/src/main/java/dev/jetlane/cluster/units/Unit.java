package dev.jetlane.cluster.units;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.refusal.Refused;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One deployed version of something. Its text form is its kind, name and version, as messages show it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "VIEW", value = ViewUnit.class),
    @JsonSubTypes.Type(name = "WINDOW", value = WindowUnit.class),
    @JsonSubTypes.Type(name = "SERVICE", value = ServiceUnit.class),
    @JsonSubTypes.Type(name = "PIPELINE", value = PipelineUnit.class),
})
public sealed interface Unit extends Serializable permits FoldUnit, ServiceUnit, PipelineUnit {
    /** By {@link #key}. */
    Section<Unit> ALL = new Section<>("units", Unit.class);

    /** What users call this kind, in lower case. */
    String kind();

    String name();

    String version();

    /** The revision that deployed it, which tells it from an earlier one of the same name and version. */
    long generation();

    Instant deployedAt();

    /** Null for a view with no code. */
    @Nullable
    StoredJar jar();

    /** This unit with the change's revision and time. */
    Unit deployedBy(ControlChange change);

    /** Its {@code FoldSpec} or {@code ServiceSpec} among what its jar declares. */
    Optional<?> findIn(DeploymentSpec spec);

    default String key() {
        return key(name(), version());
    }

    default String jobName() {
        return toString();
    }

    /** The views that it reads, which cannot be undeployed before it. */
    default List<String> reads() {
        return List.of();
    }

    /** The versions of services that it is, as routes name them. */
    default List<VersionId> routed() {
        return List.of();
    }

    /** As {@link #findIn}, for a jar that has declared this unit before. */
    default Object declarationIn(DeploymentSpec spec) {
        return findIn(spec)
                .orElseThrow(() -> Refused.invalid(
                        "The jar did not declare %s this time; it must declare the same things every time", this));
    }

    static String key(String name, String version) {
        return name + " " + version;
    }

    /** The deployed units of one kind, in the order of their keys. */
    static <U extends Unit> List<U> all(ControlState state, Class<U> kind) {
        return state.all(ALL).values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    static <U extends Unit> Optional<U> find(ControlState state, Class<U> kind, String name, String version) {
        return state.get(ALL, key(name, version)).filter(kind::isInstance).map(kind::cast);
    }

    static List<Unit> versionsOf(ControlState state, String name) {
        return List.copyOf(state.all(ALL).subMap(name + " ", name + "!").values());
    }

    static <U extends Unit> List<U> versionsOf(ControlState state, Class<U> kind, String name) {
        return versionsOf(state, name).stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    static Set<StoredJar> jars(Collection<Unit> units) {
        return units.stream().map(Unit::jar).filter(Objects::nonNull).collect(Collectors.toSet());
    }
}
