package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.views.layout.PublishedResults;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a window. */
public record WindowUnit(String name, String version, long generation, Instant deployedAt, StoredJar jar, Input input)
        implements FoldUnit {
    /** How far undeployed windows had published, by {@link #resultsKey}. */
    public static final Section<PublishedResults> PUBLISHED =
            new Section<>("published-windows", PublishedResults.class);

    /** What the window reads, and where it writes. */
    public record Input(String topic, String resultTopic) implements Serializable {}

    static WindowUnit of(WindowSpec window, StoredJar jar) {
        var input = new Input(window.fold().events().topic(), window.resultTopic());
        return new WindowUnit(window.name(), window.version(), 0, Instant.EPOCH, jar, input);
    }

    /** What an earlier deployment has published that this unit would publish again. */
    public static @Nullable PublishedResults published(ControlState state, FoldUnit unit) {
        return unit instanceof WindowUnit window
                ? state.get(PUBLISHED, window.resultsKey()).orElse(null)
                : null;
    }

    /** The same for every version that writes to one topic. */
    public String resultsKey() {
        return name + " " + resultTopic();
    }

    public String resultTopic() {
        return input.resultTopic();
    }

    @Override
    public List<String> topics() {
        return List.of(input.topic());
    }

    @Override
    public String kind() {
        return "window";
    }

    @Override
    public WindowUnit deployedBy(ControlChange change) {
        return new WindowUnit(name, version, change.revision(), change.time(), jar, input);
    }

    @Override
    public String toString() {
        return kind() + " " + key();
    }
}
