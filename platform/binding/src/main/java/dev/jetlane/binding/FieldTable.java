package dev.jetlane.binding;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;

/** The names by which Jackson reads a record or a class, and which of them a name in the JSON means. Thread-safe. */
final class FieldTable {
    private static final int MAX_REMEMBERED_NAMES = 1000;
    private static final int MAX_REMEMBERED_LENGTH = 256;

    /** In rising order: of two fields for one property, the closer wins. */
    enum Closeness {
        NONE,
        LOOSE,
        ALIAS,
        EXACT
    }

    /** @param rival another property that the name resembles just as much */
    record Match(int index, Closeness closeness, @Nullable String rival) {
        static final Match NONE = new Match(-1, Closeness.NONE, null);
    }

    final List<String> names = new ArrayList<>();
    private final Map<String, Match> exact = new HashMap<>();
    private final Map<String, Match> plain = new HashMap<>();
    private final Map<String, Match> remembered = new ConcurrentHashMap<>();

    FieldTable(BeanDeserializerBase bean, DeserializationConfig config) {
        bean.properties().forEachRemaining(property -> {
            names.add(property.getName());
            add(property.getName(), Closeness.EXACT);
            property.findAliases(config).forEach(alias -> add(alias.getSimpleName(), Closeness.ALIAS));
        });
        var unwrapped = new TreeSet<String>();
        bean.collectAllPropertyNamesTo(unwrapped);
        unwrapped.removeAll(exact.keySet());
        for (String name : unwrapped) {
            names.add(name);
            add(name, Closeness.EXACT);
        }
    }

    /** Adds a spelling of the last of the names. */
    private void add(String spelling, Closeness closeness) {
        int index = names.size() - 1;
        exact.merge(
                spelling,
                new Match(index, closeness, null),
                (known, added) -> closeness == Closeness.EXACT ? added : known);
        if (!FieldNames.plain(spelling).isEmpty()) {
            plain.merge(
                    FieldNames.plain(spelling),
                    new Match(index, Closeness.LOOSE, null),
                    (known, added) ->
                            known.index == index ? known : new Match(known.index, known.closeness, names.get(index)));
        }
    }

    Match find(String field) {
        Match match = exact.get(field);
        match = match == null ? remembered.get(field) : match;
        if (match == null) {
            match = plain.getOrDefault(FieldNames.plain(field), Match.NONE);
            if (remembered.size() < MAX_REMEMBERED_NAMES && field.length() <= MAX_REMEMBERED_LENGTH) {
                remembered.put(field, match);
            }
        }
        return match;
    }
}
