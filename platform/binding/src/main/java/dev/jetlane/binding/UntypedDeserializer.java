package dev.jetlane.binding;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/** Reads an {@code Object} or a {@code Number} as Jackson does, but a fraction that a double would round is a decimal. */
final class UntypedDeserializer extends DelegatingDeserializer {
    UntypedDeserializer(ValueDeserializer<?> standard) {
        super(standard);
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
        return new UntypedDeserializer(standard);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NUMBER_FLOAT) {
            return fraction(parser.getString());
        }
        if (handledType() == Object.class && token == JsonToken.START_ARRAY) {
            var list = new ArrayList<@Nullable Object>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                list.add(deserialize(parser, context));
            }
            return list;
        }
        return handledType() == Object.class && token == JsonToken.START_OBJECT
                ? map(parser, context)
                : super.deserialize(parser, context);
    }

    private Map<String, @Nullable Object> map(JsonParser parser, DeserializationContext context) {
        var map = new LinkedHashMap<String, @Nullable Object>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (map.containsKey(name)) {
                throw Unreadable.repeated(name);
            }
            parser.nextToken();
            map.put(name, deserialize(parser, context));
        }
        return map;
    }

    private static Object fraction(String text) {
        var exact = (BigDecimal) Scalar.DECIMAL.parse(text, Rules.ROWS);
        double nearest = Double.parseDouble(text);
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(exact) == 0 ? (Object) nearest : exact;
    }
}
