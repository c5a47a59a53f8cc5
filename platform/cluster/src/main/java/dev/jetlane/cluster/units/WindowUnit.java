package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.jars.StoredJar;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/** One version of a window. */
public record WindowUnit(String name, String version, long generation, Instant deployedAt, StoredJar jar, Input input)
        implements FoldUnit {
    /** What the window reads, and where it writes. */
    public record Input(String topic, String resultTopic) implements Serializable {}

    static WindowUnit of(WindowSpec<?, ?, ?> window, StoredJar jar) {
        var input = new Input(window.events().topic(), window.resultTopic());
        return new WindowUnit(window.name(), window.version(), 0, Instant.EPOCH, jar, input);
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
