package dev.jetlane.messaging;

import dev.jetlane.binding.Binding;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;

/** Tells the values that are shown as JSON in place from those that are shown as a string. */
public final class JsonText {
    private static final JsonMapper VALUES = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Binding.MAX_NESTING)
                            .build())
                    .build())
            .build();

    private JsonText() {}

    public static boolean isObjectOrArray(String text) {
        String start = text.stripLeading();
        if (!start.startsWith("{") && !start.startsWith("[")) {
            return false;
        }
        try (JsonParser parser = VALUES.createParser(text)) {
            parser.nextToken();
            parser.skipChildren();
            return parser.nextToken() == null;
        } catch (JacksonException plainText) {
            return false;
        }
    }
}
