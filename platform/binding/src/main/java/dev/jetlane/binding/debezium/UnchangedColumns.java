package dev.jetlane.binding.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What Debezium sends in place of a large column that an update left as it was. */
final class UnchangedColumns {
    private static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);

    /** For text, bytes, a UUID and an hstore. A list has one of these, or the bytes as numbers. */
    private static final Set<String> SPELLINGS = Set.of(
            TEXT,
            Base64.getEncoder().encodeToString(BYTES),
            Base64.getUrlEncoder().withoutPadding().encodeToString(BYTES),
            HexFormat.of().formatHex(BYTES),
            UUID.nameUUIDFromBytes(BYTES).toString(),
            "{\"%1$s\":\"%1$s\"}".formatted(TEXT));

    private UnchangedColumns() {}

    static boolean isPlaceholder(JsonNode value) {
        if (value.isArray() && value.size() == BYTES.length) {
            return IntStream.range(0, BYTES.length)
                    .allMatch(i ->
                            value.path(i).isIntegralNumber() && value.path(i).longValue(0) == BYTES[i]);
        }
        if (value.isContainer()) {
            return value.size() == 1 && (value.has(TEXT) || (value.isArray() && isPlaceholder(value.path(0))));
        }
        return value.isString() && value.stringValue().length() < 100 && SPELLINGS.contains(value.stringValue());
    }

    static boolean areIn(JsonNode row) {
        return row.valueStream().anyMatch(UnchangedColumns::isPlaceholder);
    }

    /** Gives each placeholder the earlier row's value, where that has the column. */
    static void fill(ObjectNode row, JsonNode earlier) {
        for (Map.Entry<String, JsonNode> column : row.properties()) {
            if (isPlaceholder(column.getValue()) && earlier.has(column.getKey())) {
                column.setValue(earlier.get(column.getKey()));
            }
        }
    }
}
