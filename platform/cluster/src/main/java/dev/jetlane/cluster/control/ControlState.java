package dev.jetlane.cluster.control;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** The control state at one revision. Immutable, and cheap to read. */
public final class ControlState {
    public static final ControlState EMPTY = new ControlState(0, Map.of());

    private final long revision;
    private final Map<String, Table> tables;

    /** Shared by every revision that leaves it alone, so that it is parsed once. */
    private record Table(Map<String, JsonNode> json, Map<Class<?>, NavigableMap<String, ?>> parsed) {}

    private ControlState(long revision, Map<String, Table> tables) {
        this.revision = revision;
        this.tables = tables;
    }

    public long revision() {
        return revision;
    }

    public <T> Optional<T> get(Section<T> section, String name) {
        return Optional.ofNullable(all(section).get(name));
    }

    @SuppressWarnings("unchecked") // Each parsed table is stored under the class of its values.
    public <T> NavigableMap<String, T> all(Section<T> section) {
        Table table = tables.get(section.name());
        if (table == null) {
            return Collections.emptyNavigableMap();
        }
        return (NavigableMap<String, T>) table.parsed().computeIfAbsent(section.type(), type -> {
            var values = new TreeMap<String, T>();
            table.json().forEach((name, json) -> values.put(name, ControlEntry.JSON.treeToValue(json, section.type())));
            return Collections.unmodifiableNavigableMap(values);
        });
    }

    /** The state that a change would make, with no broker involved. */
    public ControlState with(Consumer<ControlChange> edit) {
        var change = new ControlChange(revision + 1, Instant.EPOCH);
        edit.accept(change);
        return after(change.toEntry());
    }

    /** An entry with the same effect on this state, which needs no earlier one. */
    ControlEntry whole(ControlEntry entry) {
        var all = new TreeMap<String, Map<String, JsonNode>>();
        after(entry).tables.forEach((section, table) -> all.put(section, new TreeMap<>(table.json())));
        return new ControlEntry(ControlEntry.WHOLE_STATE, entry.revision(), entry.id(), entry.time(), all);
    }

    ControlState after(ControlEntry entry) {
        Map<String, Table> next = entry.holdsWholeState() ? new HashMap<>() : new HashMap<>(tables);
        entry.changes().forEach((section, changes) -> {
            Table before = next.get(section);
            var json = new HashMap<>(before == null ? Map.of() : before.json());
            json.putAll(changes);
            json.values().removeIf(JsonNode::isNull);
            next.put(section, new Table(json, new ConcurrentHashMap<>()));
        });
        return new ControlState(entry.revision(), next);
    }
}
