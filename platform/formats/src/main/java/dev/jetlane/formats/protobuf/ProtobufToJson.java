package dev.jetlane.formats.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.jetlane.binding.TargetType;
import java.util.LinkedHashMap;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Writes a message as ordinary JSON: with the names of its schema, every field, and numbers as numbers. */
record ProtobufToJson(JsonGenerator out) {
    void message(Message message, TargetType target) {
        Descriptor type = message.getDescriptorForType();
        WellKnownTypes known = WellKnownTypes.of(type);
        if (known != null) {
            known.write(message, out);
        } else if (WellKnownTypes.isWrapper(type)) {
            field(message, type.getFields().get(0), target);
        } else if (WellKnownTypes.isJson(type)) {
            json(message);
        } else {
            out.writeStartObject();
            for (FieldDescriptor field : type.getFields()) {
                TargetType own = target.field(field.getName());
                if (!isUnset(message, field) || own.type().isPrimitive()) {
                    out.writeName(field.getName());
                    field(message, field, own);
                } else if (field.getRealContainingOneof() == null) {
                    out.writeNullProperty(field.getName());
                }
            }
            out.writeEndObject();
        }
    }

    /** Any other field that is not on the wire has its default. An {@code optional} of proto3 is a oneof of its own. */
    private static boolean isUnset(Message message, FieldDescriptor field) {
        return !field.isRepeated()
                && (field.getContainingOneof() != null || field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                && !message.hasField(field);
    }

    private void json(Message value) {
        FieldDescriptor kind = value.getOneofFieldDescriptor(
                value.getDescriptorForType().getOneofs().get(0));
        if (kind == null || kind.getJavaType() == FieldDescriptor.JavaType.ENUM) {
            out.writeNull();
        } else if (value.getField(kind) instanceof Double number
                && number == Math.rint(number)
                && Math.abs(number) < 1e15) {
            out.writeNumber(number.longValue());
        } else {
            field(value, kind, TargetType.ANY);
        }
    }

    private void field(Message message, FieldDescriptor field, TargetType target) {
        if (field.isMapField()) {
            FieldDescriptor key = field.getMessageType().findFieldByNumber(1);
            // Of several entries with one key, the last holds.
            var entries = new LinkedHashMap<String, Message>();
            for (Object entry : (List<?>) message.getField(field)) {
                entries.put(text(((Message) entry).getField(key), key), (Message) entry);
            }
            out.writeStartObject();
            entries.forEach((name, entry) -> {
                out.writeName(name);
                field(entry, field.getMessageType().findFieldByNumber(2), target.element());
            });
            out.writeEndObject();
        } else if (field.isRepeated()) {
            out.writeStartArray();
            ((List<?>) message.getField(field)).forEach(item -> value(item, field, target.element()));
            out.writeEndArray();
        } else {
            value(message.getField(field), field, target);
        }
    }

    private void value(Object value, FieldDescriptor field, TargetType target) {
        switch (field.getJavaType()) {
            case INT, LONG -> out.writeNumber(text(value, field));
            case FLOAT -> out.writeNumber((Float) value);
            case DOUBLE -> out.writeNumber((Double) value);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case STRING -> out.writeString((String) value);
            case BYTE_STRING -> out.writeBinary(((ByteString) value).toByteArray());
            case MESSAGE -> message((Message) value, target);
            case ENUM -> {
                var constant = (EnumValueDescriptor) value;
                if (constant.getIndex() < 0 || target.isWholeNumber()) {
                    out.writeNumber(constant.getNumber());
                } else {
                    out.writeString(constant.getName());
                }
            }
        }
    }

    private static String text(Object value, FieldDescriptor field) {
        return switch (field.getType()) {
            case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
            case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
            default -> value.toString();
        };
    }
}
