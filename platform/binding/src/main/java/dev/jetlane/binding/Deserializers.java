package dev.jetlane.binding;

import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.jdk.EnumDeserializer;
import tools.jackson.databind.type.ArrayType;
import tools.jackson.databind.type.MapType;

/** Puts our rules around Jackson's readers, at any depth, wherever those would guess, round or drop. */
final class Deserializers extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;

    private final Rules rules;

    Deserializers(Rules rules) {
        this.rules = rules;
    }

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier description, ValueDeserializer<?> standard) {
        Class<?> type = description.getBeanClass();
        Scalar scalar = Scalar.of(type, rules);
        if (scalar != null) {
            return new ScalarDeserializer(type, scalar, rules, standard);
        }
        if (type == Object.class || type == Number.class) {
            return new UntypedDeserializer(standard);
        }
        return standard instanceof BeanDeserializerBase bean
                ? new MatchingDeserializer(bean, rules.fromUser())
                : standard;
    }

    @Override
    public ValueDeserializer<?> modifyEnumDeserializer(
            DeserializationConfig config,
            JavaType type,
            BeanDescription.Supplier description,
            ValueDeserializer<?> standard) {
        return rules.fromUser() && standard instanceof EnumDeserializer
                ? new EnumNameDeserializer(standard, false)
                : standard;
    }

    @Override
    public ValueDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config,
            ArrayType type,
            BeanDescription.Supplier description,
            ValueDeserializer<?> standard) {
        Class<?> element = type.getContentType().getRawClass();
        // Arrays of bytes and of chars are written as text.
        Scalar scalar = element.isPrimitive() && element != byte.class && element != char.class
                ? Scalar.of(element, rules)
                : null;
        return rules.fromUser() && scalar != null
                ? new NumberArrayDeserializer(type.getRawClass(), scalar, rules)
                : standard;
    }

    @Override
    public ValueDeserializer<?> modifyMapDeserializer(
            DeserializationConfig config,
            MapType type,
            BeanDescription.Supplier description,
            ValueDeserializer<?> standard) {
        return rules.fromUser() ? new DistinctKeysDeserializer(standard) : standard;
    }
}
