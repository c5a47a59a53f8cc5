package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.plain.PlainView;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.refusal.Refused;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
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

    /** The fields of a view that keeps each key's latest JSON event, with no code, and how to read its times. */
    public record Plain(
            String key,
            @Nullable String time,
            @Nullable ZoneId zone,
            @Nullable TimeUnit timeUnit) implements Serializable {
        /** From a user's words. */
        public static Plain of(String key, @Nullable String time, @Nullable String zone, @Nullable String timeUnit) {
            if (time == null && (zone != null || timeUnit != null)) {
                throw Refused.invalid("A zone or a time unit says how to read the time field; name that field too");
            }
            return new Plain(
                    key,
                    time,
                    zone == null ? null : PlainView.zone(zone),
                    timeUnit == null ? null : PlainView.timeUnit(timeUnit));
        }

        public ViewSpec<?, ?> declaration(String name, String version, String topic) {
            return PlainView.of(name, version, topic, key, time, new TimeRules(zone, timeUnit));
        }
    }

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
