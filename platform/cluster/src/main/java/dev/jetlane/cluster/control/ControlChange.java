package dev.jetlane.cluster.control;

import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** What one {@linkplain Control#update update} does. It takes effect whole or not at all. */
public final class ControlChange {
    private final Map<String, Map<String, JsonNode>> changes = new TreeMap<>();
    private final long revision;
    private final Instant time;

    ControlChange(long revision, Instant time) {
        this.revision = revision;
        this.time = time;
    }

    /** The revision that the state has after this change. */
    public long revision() {
        return revision;
    }

    public Instant time() {
        return time;
    }

    public <T> ControlChange put(Section<T> section, String name, T value) {
        return set(section, name, ControlEntry.JSON.valueToTree(value));
    }

    public ControlChange remove(Section<?> section, String name) {
        return set(section, name, NullNode.getInstance());
    }

    private ControlChange set(Section<?> section, String name, JsonNode value) {
        changes.computeIfAbsent(section.name(), any -> new TreeMap<>()).put(name, value);
        return this;
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    ControlEntry toEntry() {
        return new ControlEntry(ControlEntry.FORMAT, revision, UUID.randomUUID(), time, changes);
    }
}
