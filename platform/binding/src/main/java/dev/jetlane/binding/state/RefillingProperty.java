package dev.jetlane.binding.state;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.type.TypeFactory;

/** Has Jackson read a field's elements into the collection that is there, where it would put a new one of its choice. */
final class RefillingProperty extends SettableBeanProperty.Delegating {
    /** The filling of sorted collections, which waits since a comparator may consult other fields. */
    static final class Fills {
        private final List<Runnable> waiting = new ArrayList<>();

        void finish() {
            waiting.forEach(Runnable::run);
        }
    }

    RefillingProperty(SettableBeanProperty field) {
        super(field);
    }

    @Override
    protected SettableBeanProperty withDelegate(SettableBeanProperty field) {
        return new RefillingProperty(field);
    }

    @Override
    public void deserializeAndSet(JsonParser parser, DeserializationContext context, Object owner) {
        Object made = getMember().getValue(owner);
        if (made == null || parser.hasToken(JsonToken.VALUE_NULL) || !isRefillable(made) || isConstant(made)) {
            delegate.deserializeAndSet(parser, context, owner);
            return;
        }
        TypeFactory types = context.getTypeFactory();
        JavaType plain = made instanceof Map<?, ?>
                ? types.constructMapType(
                        LinkedHashMap.class, getType().getKeyType(), getType().getContentType())
                : types.constructCollectionType(ArrayList.class, getType().getContentType());
        Object stored = context.findContextualValueDeserializer(plain, delegate).deserialize(parser, context);
        Runnable fill = () -> {
            if (stored instanceof Map<?, ?> map) {
                map.forEach(ContainerKind.asMap(made)::put);
            } else {
                ((Collection<?>) stored).forEach(ContainerKind.asCollection(made)::add);
            }
        };
        ContainerKind.cleared(made);
        if (ContainerKind.comparatorOf(made) != null || ContainerKind.of(made.getClass()) == null) {
            ((Fills) context.getAttribute(Fills.class)).waiting.add(fill);
        } else {
            fill.run();
        }
    }

    /** A constant that stands for "none yet" belongs to all keys. */
    private boolean isConstant(Object made) {
        return Stream.of(getMember().getDeclaringClass().getDeclaredFields())
                .anyMatch(field -> Modifier.isStatic(field.getModifiers())
                        && field.getType().isInstance(made)
                        && field.trySetAccessible()
                        && StateField.valueOf(field, null) == made);
    }

    private static boolean isRefillable(Object made) {
        ContainerKind kind = ContainerKind.of(made.getClass());
        return kind == null ? MadeContainer.isRefillable(made) : kind.isFilledInPlace();
    }
}
