package dev.jetlane.binding;

import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;

/** Reads a record, matching names loosely and naming the field in every refusal. An exact name beats a loose one. */
final class RecordDeserializer extends ValueDeserializer<Object> {
    private final JavaType type;
    private final FlatRecord shape;
    private final List<ValueDeserializer<Object>> fields = new ArrayList<>();

    RecordDeserializer(JavaType type) {
        this.type = type;
        this.shape = new FlatRecord(type.getRawClass());
    }

    @Override
    public void resolve(DeserializationContext context) {
        for (RecordComponent component : shape.components) {
            JavaType field = component.getType().isPrimitive()
                    ? context.constructType(
                            MethodType.methodType(component.getType()).wrap().returnType())
                    : context.getTypeFactory().resolveMemberType(component.getGenericType(), type.getBindings());
            fields.add(context.findRootValueDeserializer(field));
        }
    }

    @Override
    public boolean isCachable() {
        return true;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        if (!parser.isExpectedStartObjectToken()) {
            throw new Unreadable("Expected a JSON object, in braces");
        }
        @Nullable Object[] values = new Object[fields.size()];
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            int index = shape.indexOf(name);
            JsonToken token = parser.nextToken();
            if (index < 0 || (values[index] != null && !shape.isNamed(index, name))) {
                parser.skipChildren();
            } else {
                values[index] = token == JsonToken.VALUE_NULL ? null : field(index, name, parser, context);
            }
        }
        return shape.construct(values);
    }

    private Object field(int index, String name, JsonParser parser, DeserializationContext context) {
        try {
            return fields.get(index).deserialize(parser, context);
        } catch (Unreadable e) {
            throw new Unreadable("Field '%s': %s".formatted(name, e.getMessage()));
        } catch (DatabindException e) {
            String reason = e.getCause() instanceof Unreadable cause ? cause.getMessage() : e.getOriginalMessage();
            throw new Unreadable("Field '%s': %s".formatted(name, reason));
        }
    }
}
