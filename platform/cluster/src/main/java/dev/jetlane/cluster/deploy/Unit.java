package dev.jetlane.cluster.deploy;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.View;
import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.cluster.control.Change;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.refusal.Refused;
import dev.jetlane.views.ViewId;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One deployed version of a view, window or service.
 *
 * @param generation the revision that deployed it, which tells it from an earlier one of the same name and version
 * @param jar null for a plain view
 * @param input what a view or window reads; null for a service
 * @param serving null for a view or window
 */
public record Unit(
        Kind kind,
        String name,
        String version,
        long generation,
        Instant deployedAt,
        @Nullable StoredJar jar,
        @Nullable Input input,
        @Nullable Serving serving)
        implements Serializable {
    /** By {@link #key}. */
    public static final Section<Unit> ALL = new Section<>("units", Unit.class);

    public enum Kind {
        VIEW,
        WINDOW,
        SERVICE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The source of a view or window.
     *
     * @param resultTopic where a window writes
     * @param latestOnly whether the latest event of each key is enough to rebuild it
     */
    public record Input(
            String topic,
            @Nullable String resultTopic,
            @Nullable Plain plain,
            boolean latestOnly) implements Serializable {}

    /** The fields of a view that keeps each key's latest JSON event, with no code. */
    public record Plain(String key, @Nullable String time) implements Serializable {}

    public record Serving(List<String> reads, boolean tokenRequired, boolean idempotentPost) implements Serializable {}

    public static String key(String name, String version) {
        return name + " " + version;
    }

    public static List<Unit> versionsOf(ControlState state, String name) {
        return List.copyOf(state.all(ALL).subMap(name + " ", name + "!").values());
    }

    public static Set<StoredJar> jars(Collection<Unit> units) {
        return units.stream().map(Unit::jar).filter(Objects::nonNull).collect(Collectors.toSet());
    }

    static Unit of(FoldSpec<?> fold, @Nullable StoredJar jar, @Nullable Plain plain) {
        var input = new Input(
                fold.events().topic(),
                fold instanceof WindowSpec<?, ?, ?> window ? window.resultTopic() : null,
                plain,
                fold instanceof ViewSpec<?, ?> view && view.aggregation() instanceof Aggregation.Latest);
        Kind kind = fold instanceof ViewSpec ? Kind.VIEW : Kind.WINDOW;
        return new Unit(kind, fold.name(), fold.version(), 0, Instant.EPOCH, jar, input, null);
    }

    static Unit of(ServiceSpec service, StoredJar jar) {
        List<String> reads = service.reads().stream().map(View::name).distinct().toList();
        var serving = new Serving(reads, service.tokenRequired(), service.idempotentPost());
        return new Unit(Kind.SERVICE, service.name(), service.version(), 0, Instant.EPOCH, jar, null, serving);
    }

    Unit deployedBy(Change change) {
        return new Unit(kind, name, version, change.revision(), change.time(), jar, input, serving);
    }

    public String key() {
        return key(name, version);
    }

    public ViewId viewId() {
        return new ViewId(name, version, generation);
    }

    public VersionId versionId() {
        return new VersionId(name, version);
    }

    public String jobName() {
        return kind == Kind.SERVICE ? versionId().jobName() : toString();
    }

    public String topic() {
        return requireNonNull(input, "A service reads no topic").topic();
    }

    public @Nullable String resultTopic() {
        return input == null ? null : input.resultTopic();
    }

    public @Nullable Plain plain() {
        return input == null ? null : input.plain();
    }

    /** The views that a service reads. */
    public List<String> reads() {
        return serving == null ? List.of() : serving.reads();
    }

    /** The {@link FoldSpec} or {@link ServiceSpec} of this unit. */
    public Object declarationIn(DeploymentSpec spec) {
        return Stream.<Object>concat(
                        spec.folds().stream().filter(fold -> key().equals(key(fold.name(), fold.version()))),
                        spec.services().stream().filter(one -> key().equals(key(one.name(), one.version()))))
                .findFirst()
                .orElseThrow(() -> Refused.invalid(
                        "The jar did not declare %s this time; it must declare the same things every time", this));
    }

    @Override
    public String toString() {
        return kind.label() + " " + key();
    }
}
