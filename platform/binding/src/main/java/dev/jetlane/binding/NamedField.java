package dev.jetlane.binding;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/**
 * Finds the key or the time of JSON events: the top-level field of the given name, or else the only one whose name
 * differs just in letter case and punctuation. Each way throws {@link Unreadable} where that gives no text. Thread-safe.
 */
public final class NamedField {
    private static final int MAX_REMEMBERED_NAMES = 1000;

    private final String use;
    private final String name;
    private final String plainName;
    private final Map<String, Boolean> resembling = new ConcurrentHashMap<>();

    private NamedField(String use, String name) {
        this.use = use;
        this.name = name;
        this.plainName = FieldNames.plain(name);
    }

    public static NamedField key(String name) {
        return new NamedField("key", name);
    }

    public static NamedField time(String name) {
        return new NamedField("time", name);
    }

    /** Reads on to the end of the object that the parser has just opened. */
    public String readFrom(JsonParser parser) {
        Search search = search();
        while (parser.nextName() != null) {
            parser.nextToken();
            search.offer(parser);
            parser.skipChildren();
        }
        return search.text();
    }

    public String in(JsonNode event) {
        Search search = search();
        (event.has(name) ? Map.of(name, event.get(name)).entrySet() : event.properties()).forEach(field -> {
            if (resembles(field.getKey())) {
                JsonNode value = field.getValue();
                search.add(field.getKey(), value.isValueNode() && !value.isNull() ? value.asString() : null);
            }
        });
        return search.text();
    }

    /** For a caller that walks through an event itself. */
    public Search search() {
        return new Search();
    }

    private boolean resembles(String field) {
        Boolean known = resembling.get(field);
        if (known == null) {
            if (resembling.size() > MAX_REMEMBERED_NAMES) {
                resembling.clear();
            }
            known = field.equals(name) || FieldNames.isMatch(FieldNames.plain(field), plainName);
            resembling.put(field, known);
        }
        return known;
    }

    /** The search in one event. */
    public final class Search {
        private @Nullable String found;
        private @Nullable String rival;
        private @Nullable String text;

        private Search() {}

        /** Looks at the top-level field whose value the parser is at, and leaves the parser there. */
        public void offer(JsonParser parser) {
            String field = parser.currentName();
            if (resembles(field)) {
                JsonToken value = parser.currentToken();
                add(field, value.isScalarValue() && value != JsonToken.VALUE_NULL ? parser.getString() : null);
            }
        }

        private void add(String field, @Nullable String value) {
            boolean exact = field.equals(name);
            boolean foundExact = name.equals(found);
            if (found == null || (exact && !foundExact)) {
                found = field;
                rival = null;
                text = value;
            } else if (exact == foundExact) {
                rival = field;
            }
        }

        public String text() {
            if (found == null) {
                throw new Unreadable("The event has no field '%s' to take its %s from".formatted(name, use));
            }
            if (rival != null) {
                throw rival.equals(found)
                        ? Unreadable.repeated(found)
                        : new Unreadable(
                                "Several fields are named like '%s' ('%s' and '%s'); give the exact name of the %s"
                                        .formatted(name, Unreadable.shown(found), Unreadable.shown(rival), use));
            }
            if (text == null || text.isEmpty()) {
                throw new Unreadable(
                        "The %s '%s' %s".formatted(use, name, text == null ? "must be text or a number" : "is empty"));
            }
            return text;
        }
    }
}
