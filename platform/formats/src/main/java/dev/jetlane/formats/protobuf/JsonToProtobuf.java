package dev.jetlane.formats.protobuf;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.formats.codec.JsonInput;
import java.time.DateTimeException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.StringNode;

/** Makes a message of what {@link ProtobufToJson} would write for it. */
final class JsonToProtobuf {
    private JsonToProtobuf() {}

    static Message message(JsonNode json, Descriptor type) {
        WellKnownTypes known = WellKnownTypes.of(type);
        if (known != null) {
            try {
                return known.read(json, type);
            } catch (DateTimeException e) {
                throw JsonInput.isNot(json, "a " + type.getName() + " in ISO-8601");
            }
        }
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        if (WellKnownTypes.isWrapper(type)) {
            set(message, type.getFields().get(0), json);
        } else if (WellKnownTypes.isJson(type)) {
            set(message, type.findFieldByName(kind(json) + "_value"), json.isNull() ? IntNode.valueOf(0) : json);
        } else {
            JsonInput.fields(
                            json,
                            type.getFields().stream()
                                    .map(FieldDescriptor::getName)
                                    .toList())
                    .forEach((name, value) -> {
                        if (!value.isNull()) {
                            JsonInput.within(name, () -> set(message, type.findFieldByName(name), value));
                        }
                    });
        }
        if (!message.isInitialized()) {
            throw new Unreadable("The fields %s are missing".formatted(message.findInitializationErrors()));
        }
        return message.build();
    }

    private static String kind(JsonNode json) {
        return switch (json.getNodeType()) {
            case OBJECT -> "struct";
            case ARRAY -> "list";
            case NUMBER -> "number";
            case BOOLEAN -> "bool";
            case STRING -> "string";
            default -> "null";
        };
    }

    @CanIgnoreReturnValue
    private static DynamicMessage.Builder set(DynamicMessage.Builder message, FieldDescriptor field, JsonNode json) {
        if (field.isRepeated() && (field.isMapField() ? !json.isObject() : !json.isArray())) {
            throw JsonInput.isNot(json, field.isMapField() ? "an object" : "a list");
        }
        if (field.getContainingOneof() != null && message.hasOneof(field.getContainingOneof())) {
            throw new Unreadable("Another field of '%s' is set too"
                    .formatted(field.getContainingOneof().getName()));
        }
        if (field.isMapField()) {
            Descriptor entry = field.getMessageType();
            json.forEachEntry((key, value) -> message.addRepeatedField(
                    field,
                    set(
                                    set(
                                            DynamicMessage.newBuilder(entry),
                                            entry.findFieldByNumber(1),
                                            StringNode.valueOf(key)),
                                    entry.findFieldByNumber(2),
                                    value)
                            .build()));
        } else if (field.isRepeated()) {
            json.forEach(item -> message.addRepeatedField(field, value(item, field)));
        } else {
            message.setField(field, value(json, field));
        }
        return message;
    }

    private static Object value(JsonNode json, FieldDescriptor field) {
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32 -> (int) JsonInput.whole(json, Integer.SIZE, true);
            case UINT32, FIXED32 -> (int) JsonInput.whole(json, Integer.SIZE, false);
            case INT64, SINT64, SFIXED64 -> JsonInput.whole(json, Long.SIZE, true);
            case UINT64, FIXED64 -> JsonInput.whole(json, Long.SIZE, false);
            case FLOAT -> (float) JsonInput.real(json, true);
            case DOUBLE -> JsonInput.real(json, false);
            case BOOL -> JsonInput.truth(json);
            case STRING -> JsonInput.text(json);
            case BYTES -> ByteString.copyFrom(JsonInput.bytes(json));
            case ENUM -> constant(json, field.getEnumType());
            case MESSAGE, GROUP -> message(json, field.getMessageType());
        };
    }

    private static EnumValueDescriptor constant(JsonNode json, EnumDescriptor type) {
        return json.isNumber()
                ? type.findValueByNumberCreatingIfUnknown((int) JsonInput.whole(json, Integer.SIZE, true))
                : type.findValueByName(JsonInput.symbol(
                        json,
                        type.getValues().stream()
                                .map(EnumValueDescriptor::getName)
                                .toList()));
    }
}
