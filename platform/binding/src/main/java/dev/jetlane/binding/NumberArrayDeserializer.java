package dev.jetlane.binding;

import java.lang.reflect.Array;
import java.util.ArrayList;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.std.StdDeserializer;

/** Reads an array of primitives by the rules for one of them. */
final class NumberArrayDeserializer extends StdDeserializer<Object> {
    private final Scalar scalar;
    private final Rules rules;

    NumberArrayDeserializer(Class<?> arrayType, Scalar scalar, Rules rules) {
        super(arrayType);
        this.scalar = scalar;
        this.rules = rules;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        if (!parser.isExpectedStartArrayToken()) {
            throw new Unreadable("Expected a list, in square brackets");
        }
        var values = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            Object value = parser.hasToken(JsonToken.VALUE_NULL) ? null : scalar.read(parser, rules);
            if (value == null) {
                throw new Unreadable("A value in the list is missing");
            }
            values.add(value);
        }
        Object array = Array.newInstance(handledType().getComponentType(), values.size());
        for (int i = 0; i < values.size(); i++) {
            Array.set(array, i, values.get(i));
        }
        return array;
    }
}
