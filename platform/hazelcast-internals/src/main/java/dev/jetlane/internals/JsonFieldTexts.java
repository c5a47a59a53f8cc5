package dev.jetlane.internals;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.shaded.com.fasterxml.jackson.core.JsonFactory;
import com.hazelcast.shaded.com.fasterxml.jackson.core.JsonGenerator;
import com.hazelcast.shaded.com.fasterxml.jackson.core.JsonParser;
import com.hazelcast.shaded.com.fasterxml.jackson.core.JsonToken;
import com.hazelcast.shaded.com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads top-level fields of a map's JSON value as text, in one pass. */
final class JsonFieldTexts {
    /** Where the text begins in Hazelcast's serialized form of JSON: after a partition hash, a type and a length. */
    private static final int TEXT_OFFSET = HeapData.DATA_OFFSET + Integer.BYTES;

    // A row's size is bounded where it is written.
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonFieldTexts() {}

    /**
     * Puts each wanted field's text at its place: a number as it is spelled, a list or an object as JSON, and null where
     * the field is null or missing.
     *
     * @param row a {@link HazelcastJsonValue}, or the {@link Data} of one
     */
    static void read(Object row, Map<String, Integer> places, @Nullable String[] texts) {
        Arrays.fill(texts, null);
        try (JsonParser parser = parserOf(row)) {
            parser.nextToken();
            int left = places.size();
            while (left > 0 && parser.nextToken() == JsonToken.FIELD_NAME) {
                Integer place = places.get(parser.currentName());
                JsonToken value = parser.nextToken();
                if (place == null) {
                    parser.skipChildren();
                    continue;
                }
                left--;
                if (value != JsonToken.VALUE_NULL) {
                    texts[place] = value.isStructStart() ? nested(parser) : parser.getText();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonParser parserOf(Object row) throws IOException {
        if (row instanceof Data data && data.isJson()) {
            return JSON.createParser(data.toByteArray(), TEXT_OFFSET, data.totalSize() - TEXT_OFFSET);
        }
        if (row instanceof HazelcastJsonValue json) {
            return JSON.createParser(json.getValue());
        }
        throw new IllegalArgumentException("The map holds a value that is not JSON");
    }

    private static String nested(JsonParser parser) throws IOException {
        var text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            copy.copyCurrentEvent(parser);
            while (!copy.getOutputContext().inRoot()) {
                if (parser.nextToken().isNumeric()) {
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
            }
        }
        return text.toString();
    }
}
