package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.jars.StoredJar;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a view. */
public record ViewUnit(
        String name,
        String version,
        long generation,
        Instant deployedAt,
        @Nullable StoredJar jar,
        Input input) implements FoldUnit {
    /**
     * What the view reads.
     *
     * @param plain null for a view that a jar declares
     * @param latestOnly whether the latest event of each key is enough to rebuild it
     */
    public record Input(String topic, @Nullable Plain plain, boolean latestOnly) implements Serializable {}

    /** The fields of a view that keeps each key's latest JSON event, with no code. */
    public record Plain(String key, @Nullable String time) implements Serializable {}

    /** A unit that is not deployed yet. It has a jar, or plain fields. */
    public static ViewUnit of(ViewSpec<?, ?> view, @Nullable StoredJar jar, @Nullable Plain plain) {
        var input = new Input(view.events().topic(), plain, view.aggregation() instanceof Aggregation.Latest);
        return new ViewUnit(view.name(), view.version(), 0, Instant.EPOCH, jar, input);
    }

    @Override
    public List<String> topics() {
        return List.of(input.topic());
    }

    @Override
    public String kind() {
        return "view";
    }

    @Override
    public ViewUnit deployedBy(ControlChange change) {
        return new ViewUnit(name, version, change.revision(), change.time(), jar, input);
    }

    @Override
    public String toString() {
        return kind() + " " + key();
    }
}
