package dev.jetlane.binding;

import java.util.HashSet;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/** Refuses a map that has a key twice, where Jackson would keep the last value. */
final class DistinctKeysDeserializer extends DelegatingDeserializer {
    DistinctKeysDeserializer(ValueDeserializer<?> map) {
        super(map);
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> map) {
        return new DistinctKeysDeserializer(map);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        return super.deserialize(ObjectParser.isAtObject(parser) ? new DistinctKeys(parser).begun() : parser, context);
    }

    private static final class DistinctKeys extends ObjectParser {
        private final Set<String> keys = new HashSet<>();

        DistinctKeys(JsonParser parser) {
            super(parser);
        }

        @Override
        String field(String sent) {
            if (!keys.add(sent)) {
                throw Unreadable.repeated(sent);
            }
            return sent;
        }

        @Override
        void end() {}
    }
}
