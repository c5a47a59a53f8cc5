package dev.jetlane.formats.avro;

import static java.util.Objects.requireNonNullElse;

import dev.jetlane.binding.BinaryDecimal;
import dev.jetlane.binding.TimeEncoding;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** What a schema's annotations say that its values mean: Avro's own, and those of Kafka Connect. */
final class AvroTypes {
    static final List<String> DURATION_PARTS = List.of("months", "days", "millis");

    private AvroTypes() {}

    static String logicalType(Schema schema) {
        return requireNonNullElse(schema.getProp("logicalType"), "");
    }

    static @Nullable String connectName(Schema schema) {
        return schema.getProp("connect.name");
    }

    static @Nullable TimeEncoding time(Schema schema) {
        if (schema.getType() != Schema.Type.INT && schema.getType() != Schema.Type.LONG) {
            return null;
        }
        TimeEncoding named = TimeEncoding.named(connectName(schema));
        return named != null ? named : TimeEncoding.named(logicalType(schema));
    }

    /** Null for bytes that are no decimal. */
    static @Nullable Integer scale(Schema schema) {
        if (logicalType(schema).equals("decimal")) {
            return schema.getObjectProp("scale") instanceof Number scale ? scale.intValue() : 0;
        }
        return BinaryDecimal.CONNECT_NAME.equals(connectName(schema))
                        && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
                ? Integer.valueOf(String.valueOf(parameters.get("scale")))
                : null;
    }

    static boolean isVariableDecimal(Schema record) {
        return (BinaryDecimal.VARIABLE_NAME.equals(record.getFullName())
                        || BinaryDecimal.VARIABLE_NAME.equals(connectName(record)))
                && record.getFields().stream()
                        .map(field -> field.schema().getType())
                        .toList()
                        .equals(List.of(Schema.Type.INT, Schema.Type.BYTES));
    }
}
