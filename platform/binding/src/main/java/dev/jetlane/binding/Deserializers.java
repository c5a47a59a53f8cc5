package dev.jetlane.binding;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;

/** Puts our readers of records, times and numbers in place of Jackson's, at any depth. */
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
        if (type.isRecord()) {
            return new RecordDeserializer(description.getType());
        }
        Scalar scalar = Scalar.of(type);
        return scalar == null ? standard : new ScalarDeserializer(scalar, type.isPrimitive(), rules);
    }

    private static final class ScalarDeserializer extends ValueDeserializer<Object> {
        private final Scalar scalar;
        private final boolean required;
        private final Rules rules;

        ScalarDeserializer(Scalar scalar, boolean required, Rules rules) {
            this.scalar = scalar;
            this.required = required;
            this.rules = rules;
        }

        @Override
        public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
            Object value = scalar.read(parser, rules);
            return value == null ? getNullValue(context) : value;
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            if (required) {
                throw new Unreadable("A number is missing");
            }
            return null;
        }
    }
}
