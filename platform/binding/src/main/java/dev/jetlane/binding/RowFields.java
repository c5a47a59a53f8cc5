package dev.jetlane.binding;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.invoke.MethodType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.ser.AnyGetterWriter;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.jdk.EnumSerializer;

/**
 * The top-level fields that a row type is written with, apart from those that are always lists or objects.
 *
 * @param types by name in the JSON: the boxed class, or {@code Object} where the class does not settle what is written
 * @param complete false where a row may have other fields too, as one of a subclass does
 */
public record RowFields(Map<String, Class<?>> types, boolean complete) {
    static RowFields of(SerializationContext context, Class<?> rowType) {
        var types = new LinkedHashMap<String, Class<?>>();
        JavaType row = context.constructType(rowType);
        if (!(context.findValueSerializer(row) instanceof BeanSerializerBase bean)) {
            return new RowFields(types, false);
        }
        boolean complete = row.isFinal() && context.findTypeSerializer(row) == null;
        for (var fields = bean.properties(); fields.hasNext(); ) {
            if (!(fields.next() instanceof BeanPropertyWriter field)
                    || field instanceof AnyGetterWriter
                    || field.isUnwrapping()) {
                complete = false;
            } else if (Stream.of(JsonFormat.class, JsonSerialize.class, JsonRawValue.class, JsonTypeInfo.class)
                    .anyMatch(annotation -> field.getAnnotation(annotation) != null)) {
                types.put(field.getName(), Object.class);
            } else {
                JavaType type = field.getType();
                put(types, field.getName(), type.isReferenceType() ? type.getContentType() : type, context);
            }
        }
        return new RowFields(types, complete);
    }

    private static void put(Map<String, Class<?>> types, String name, JavaType type, SerializationContext context) {
        ValueSerializer<?> writer = context.findValueSerializer(type);
        Class<?> raw = type.getRawClass();
        if (type.isEnumType()) {
            types.put(
                    name,
                    writer instanceof EnumSerializer && !raw.isAnnotationPresent(JsonFormat.class)
                            ? raw
                            : Object.class);
        } else if (!type.isContainerType() && !(writer instanceof BeanSerializerBase)) {
            types.put(name, MethodType.methodType(raw).wrap().returnType());
        }
    }
}
