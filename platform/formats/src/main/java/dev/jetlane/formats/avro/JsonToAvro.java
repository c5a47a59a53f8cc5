package dev.jetlane.formats.avro;

import dev.jetlane.binding.TimeEncoding;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.formats.codec.JsonInput;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;

/** Makes Avro's generic values of ordinary JSON, in which a union's choice is not named. */
final class JsonToAvro {
    /** A timestamp that comes out before this, in 1973, was given in a coarser unit than its schema's. */
    private static final Duration LEAST_AGE = Duration.ofSeconds(100_000_000);

    private JsonToAvro() {}

    static @Nullable Object value(JsonNode json, Schema schema) {
        return switch (schema.getType()) {
            case NULL -> {
                if (!json.isNull()) {
                    throw JsonInput.isNot(json, "null");
                }
                yield null;
            }
            case BOOLEAN -> JsonInput.truth(json);
            case INT -> (int) whole(json, schema, Integer.SIZE);
            case LONG -> whole(json, schema, Long.SIZE);
            case FLOAT -> (float) JsonInput.real(json, true);
            case DOUBLE -> JsonInput.real(json, false);
            case STRING ->
                AvroTypes.logicalType(schema).equals("uuid") ? uuid(json).toString() : JsonInput.text(json);
            case BYTES -> ByteBuffer.wrap(bytes(json, schema));
            case FIXED -> fixed(json, schema);
            case ENUM -> new GenericData.EnumSymbol(schema, JsonInput.symbol(json, schema.getEnumSymbols()));
            case ARRAY -> list(json, schema.getElementType());
            case MAP -> map(json, schema.getValueType());
            case UNION -> union(json, schema.getTypes());
            case RECORD -> record(json, schema);
        };
    }

    private static long whole(JsonNode json, Schema schema, int bits) {
        TimeEncoding time = AvroTypes.time(schema);
        if (time == null) {
            return JsonInput.whole(json, bits, true);
        }
        if (json.isString() && !json.stringValue().matches("-?[0-9]+")) {
            return JsonInput.whole(LongNode.valueOf(time.number(json.stringValue())), bits, true);
        }
        long number = JsonInput.whole(json, bits, true);
        boolean stamp = time.kind() == TimeEncoding.Kind.INSTANT || time.kind() == TimeEncoding.Kind.LOCAL_DATE_TIME;
        if (stamp && number > 0 && Duration.of(number, time.unit()).compareTo(LEAST_AGE) < 0) {
            throw new Unreadable("%d would be %s; write the time in ISO-8601".formatted(number, time.text(number)));
        }
        return number;
    }

    private static UUID uuid(JsonNode json) {
        if (!JsonInput.text(json).matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}")) {
            throw JsonInput.isNot(json, "a UUID");
        }
        return UUID.fromString(json.stringValue());
    }

    private static byte[] bytes(JsonNode json, Schema schema) {
        Integer scale = AvroTypes.scale(schema);
        if (scale == null) {
            return AvroTypes.logicalType(schema).equals("big-decimal")
                    ? new Conversions.BigDecimalConversion()
                            .toBytes(JsonInput.decimal(json), schema, LogicalTypes.bigDecimal())
                            .array()
                    : JsonInput.bytes(json);
        }
        BigDecimal number = JsonInput.decimal(json);
        if (number.stripTrailingZeros().scale() > scale) {
            throw JsonInput.isNot(json, "a decimal with up to %d places".formatted(scale));
        }
        BigDecimal scaled = number.setScale(scale);
        if (schema.getObjectProp("precision") instanceof Number digits && scaled.precision() > digits.intValue()) {
            throw JsonInput.isNot(json, "a decimal of up to %s digits".formatted(digits));
        }
        return scaled.unscaledValue().toByteArray();
    }

    private static GenericData.Fixed fixed(JsonNode json, Schema schema) {
        int size = schema.getFixedSize();
        var out = ByteBuffer.allocate(size);
        if (AvroTypes.logicalType(schema).equals("uuid") && size == 16) {
            out.putLong(uuid(json).getMostSignificantBits()).putLong(uuid(json).getLeastSignificantBits());
        } else if (AvroTypes.logicalType(schema).equals("duration") && size == 12) {
            AvroTypes.DURATION_PARTS.forEach(part -> out.order(ByteOrder.LITTLE_ENDIAN)
                    .putInt((int) JsonInput.whole(json.path(part), Integer.SIZE, false)));
        } else {
            byte[] bytes = bytes(json, schema);
            if (bytes.length > size || (bytes.length < size && AvroTypes.scale(schema) == null)) {
                throw JsonInput.isNot(json, "%d bytes".formatted(size));
            }
            while (out.remaining() > bytes.length) {
                out.put((byte) (bytes[0] >> 7));
            }
            out.put(bytes);
        }
        return new GenericData.Fixed(schema, out.array());
    }

    private static List<@Nullable Object> list(JsonNode json, Schema item) {
        if (!json.isArray()) {
            throw JsonInput.isNot(json, "a list");
        }
        var items = new ArrayList<@Nullable Object>();
        json.forEach(each -> items.add(value(each, item)));
        return items;
    }

    private static Map<String, @Nullable Object> map(JsonNode json, Schema value) {
        if (!json.isObject()) {
            throw JsonInput.isNot(json, "an object");
        }
        var entries = new LinkedHashMap<String, @Nullable Object>();
        json.forEachEntry((key, each) -> entries.put(key, value(each, value)));
        return entries;
    }

    /** The first choice that takes the value, beginning with those of the value's own kind. */
    private static @Nullable Object union(JsonNode json, List<Schema> choices) {
        Unreadable first = null;
        for (Schema choice : choices.stream()
                .sorted(Comparator.comparing(each -> distance(json, each)))
                .toList()) {
            try {
                return value(json, choice);
            } catch (Unreadable e) {
                first = first == null ? e : first;
            }
        }
        throw first == null ? JsonInput.isNot(json, "any choice of an empty union") : first;
    }

    private static int distance(JsonNode json, Schema choice) {
        return switch (choice.getType()) {
            case NULL -> json.isNull() ? 0 : 4;
            case BOOLEAN -> json.isBoolean() ? 0 : 3;
            case INT, LONG -> json.isIntegralNumber() ? 0 : 2;
            case DOUBLE -> json.isFloatingPointNumber() ? 0 : 1;
            case FLOAT -> 2;
            case STRING, ENUM -> json.isString() ? 0 : 3;
            case BYTES, FIXED -> json.isNumber() && AvroTypes.scale(choice) != null ? 1 : 3;
            case ARRAY -> json.isArray() ? 0 : 3;
            case MAP, RECORD, UNION -> json.isObject() ? 0 : 3;
        };
    }

    private static GenericData.Record record(JsonNode json, Schema schema) {
        var record = new GenericData.Record(schema);
        if (AvroTypes.isVariableDecimal(schema)) {
            BigDecimal number = JsonInput.decimal(json);
            record.put(0, number.scale());
            record.put(1, ByteBuffer.wrap(number.unscaledValue().toByteArray()));
            return record;
        }
        Map<String, JsonNode> given = JsonInput.fields(
                json, schema.getFields().stream().map(Schema.Field::name).toList());
        for (Schema.Field field : schema.getFields()) {
            JsonNode value = given.get(field.name());
            if (value != null) {
                record.put(
                        field.pos(),
                        JsonInput.<@Nullable Object>within(field.name(), () -> value(value, field.schema())));
            } else if (field.hasDefaultValue()) {
                record.put(field.pos(), GenericData.get().getDefaultValue(field));
            } else if (!field.schema().isNullable()) {
                throw new Unreadable("The field '%s' is missing".formatted(field.name()));
            }
        }
        return record;
    }
}
