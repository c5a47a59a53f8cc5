package dev.jetlane.binding.index;

import java.io.StringWriter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/** Some top-level fields of one JSON row, as text. A number is as it is spelled, and a list or an object is JSON. */
public final class FieldTexts {
    // A row's size is bounded where it is written.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    private final @Nullable String[] texts;
    private final boolean[] quoted;

    private FieldTexts(int count) {
        texts = new String[count];
        quoted = new boolean[count];
    }

    /**
     * Reads the JSON from the offset to the array's end, in one pass.
     *
     * @param places gives a field's place, from 0 and below the count, or null for one that is not wanted
     */
    public static FieldTexts read(byte[] json, int offset, int count, Function<String, @Nullable Integer> places) {
        var found = new FieldTexts(count);
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json, offset, json.length - offset)) {
            parser.nextToken();
            int left = count;
            while (left > 0 && parser.nextToken() == JsonToken.PROPERTY_NAME) {
                Integer place = places.apply(parser.currentName());
                JsonToken value = parser.nextToken();
                if (place == null || value == JsonToken.VALUE_NULL || found.texts[place] != null) {
                    parser.skipChildren();
                } else {
                    left--;
                    found.texts[place] = value.isStructStart() ? nested(parser) : parser.getString();
                    found.quoted[place] = value == JsonToken.VALUE_STRING;
                }
            }
        }
        return found;
    }

    /** Null where the field is null or missing. */
    public @Nullable String text(int place) {
        return texts[place];
    }

    boolean isQuoted(int place) {
        return quoted[place];
    }

    /** Takes what this lacks from a second reading of the same places. */
    FieldTexts orElse(FieldTexts other) {
        for (int place = 0; place < texts.length; place++) {
            if (texts[place] == null) {
                texts[place] = other.texts[place];
                quoted[place] = other.quoted[place];
            }
        }
        return this;
    }

    private static String nested(JsonParser parser) {
        var text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            copy.copyCurrentEvent(parser);
            while (!copy.streamWriteContext().inRoot()) {
                if (parser.nextToken().isNumeric()) {
                    copy.writeNumber(parser.getString());
                } else {
                    copy.copyCurrentEvent(parser);
                }
            }
        }
        return text.toString();
    }
}
