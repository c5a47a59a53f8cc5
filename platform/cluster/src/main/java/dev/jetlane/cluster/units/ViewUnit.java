package dev.jetlane.cluster.units;

import dev.jetlane.api.View;
import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.plain.PlainView;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Namespace;
import dev.jetlane.views.layout.ViewTopics;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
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
     * @param topic its first, or empty for a view that is built on views
     * @param plain null for a view that a jar declares
     * @param latestOnly whether the latest event of each key is enough to rebuild it
     * @param flow null for a view that only folds its one topic
     */
    public record Input(
            String topic,
            @Nullable Plain plain,
            boolean latestOnly,
            @Nullable Flow flow) implements Serializable {}

    /**
     * What a view reads and writes.
     *
     * @param decided those of its topics that hold the events of its commands
     * @param views those that it is built on
     * @param hops how often a change passes between its shards
     * @param handlers whether its code may emit
     * @param windowed whether its rows are a window's results
     */
    public record Flow(
            List<String> topics,
            List<String> decided,
            List<String> views,
            int hops,
            boolean handlers,
            boolean windowed,
            @Nullable String changesTopic)
            implements Serializable {
        static Flow of(ViewSpec<?> view) {
            ViewBody<?> body = view.body();
            List<String> decided = body instanceof ViewBody.Handled<?, ?> handled
                    ? handled.decisions().stream()
                            .map(ViewBody.Decision::topic)
                            .distinct()
                            .toList()
                    : List.of();
            int hops = body instanceof ViewBody.Joined ? 2 : body instanceof ViewBody.Grouped ? 1 : 0;
            return new Flow(
                    view.topics(),
                    decided,
                    body.sources().stream().map(View::name).distinct().toList(),
                    hops,
                    body instanceof ViewBody.Handled,
                    body instanceof ViewBody.Windowed,
                    view.changesTopic());
        }

        static Flow ofTopic(String topic) {
            return new Flow(List.of(topic), List.of(), List.of(), 0, false, false, null);
        }
    }

    /**
     * The fields of a view that keeps each key's latest event, with no code, and how to read its times.
     *
     * @param key null for one that mirrors a database table
     */
    public record Plain(
            @Nullable String key,
            @Nullable String time,
            @Nullable ZoneId zone,
            @Nullable TimeUnit timeUnit) implements Serializable {
        public static final Plain TABLE = new Plain(null, null, null, null);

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

        public ViewSpec<?> declaration(String name, String version, String topic) {
            return key == null
                    ? PlainView.ofTable(name, version, topic)
                    : PlainView.of(name, version, topic, key, time, new TimeRules(zone, timeUnit));
        }
    }

    /** A unit that is not deployed yet. It has a jar, or plain fields. */
    public static ViewUnit of(ViewSpec<?> view, @Nullable StoredJar jar, @Nullable Plain plain) {
        String topic = view.topics().stream().findFirst().orElse("");
        boolean latest = view.body() instanceof ViewBody.Mirrored
                || (view.body() instanceof ViewBody.Folded<?, ?> folded
                        && folded.aggregation() instanceof Aggregation.Latest);
        Flow flow = Flow.of(view);
        var input = new Input(topic, plain, latest, flow.equals(Flow.ofTopic(topic)) ? null : flow);
        return new ViewUnit(view.name(), view.version(), 0, Instant.EPOCH, jar, input);
    }

    @Override
    public List<String> topics() {
        return flow().topics();
    }

    public Flow flow() {
        return input.flow() == null ? Flow.ofTopic(input.topic()) : input.flow();
    }

    /** Its topics, less those that hold the events of its commands. */
    public List<String> undecidedTopics() {
        return topics().stream()
                .filter(topic -> !flow().decided().contains(topic))
                .toList();
    }

    @Override
    public List<String> reads() {
        return flow().views();
    }

    @Override
    public List<String> inputs(Namespace namespace) {
        Stream<String> loop =
                flow().hops() > 0 ? Stream.of(new ViewTopics(namespace, viewId()).loop()) : Stream.empty();
        return Stream.of(topics().stream(), reads().stream().map(view -> ViewTopics.changesOf(namespace, view)), loop)
                .flatMap(names -> names)
                .toList();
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
