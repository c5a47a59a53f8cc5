package dev.jetlane.messaging;

import dev.jetlane.binding.FieldNames;
import dev.jetlane.messaging.client.MessagingException;
import dev.jetlane.messaging.client.MessagingException.Reason;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Finds an event's key: the field of the given name, or else the one whose name differs only in case and punctuation. */
final class KeyField {
    private static final int MAX_REMEMBERED_NAMES = 1000;

    private final String name;
    private final String plainName;
    private final Map<String, Boolean> resembles = new HashMap<>();

    KeyField(String name) {
        this.name = name;
        this.plainName = FieldNames.plain(name);
    }

    /** Reads on to the end of the object that the parser has just opened. */
    String readFrom(JsonParser parser) {
        boolean exact = false;
        int similar = 0;
        String key = null;
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            JsonToken value = parser.nextToken();
            if (field.equals(name)) {
                exact = true;
                key = text(parser, value);
            } else if (!exact && resembles(field)) {
                similar++;
                key = text(parser, value);
            }
            parser.skipChildren();
        }
        if (!exact && similar == 0) {
            throw invalid("The event has no field '%s' to take its key from");
        }
        if (!exact && similar > 1) {
            throw invalid("Several fields are named like '%s'; give the exact name of the key");
        }
        if (key == null || key.isEmpty()) {
            throw invalid("The key '%s' must be a number or a text that is not empty");
        }
        return key;
    }

    private static @Nullable String text(JsonParser parser, JsonToken value) {
        return value.isScalarValue() && value != JsonToken.VALUE_NULL ? parser.getString() : null;
    }

    private boolean resembles(String field) {
        if (resembles.size() > MAX_REMEMBERED_NAMES) {
            resembles.clear();
        }
        return resembles.computeIfAbsent(field, other -> FieldNames.plain(other).equals(plainName));
    }

    private MessagingException invalid(String problem) {
        return new MessagingException(Reason.INVALID, problem.formatted(name));
    }
}
