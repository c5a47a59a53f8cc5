package dev.jetlane.pipelines;

import com.hazelcast.nio.serialization.HazelcastSerializationException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record, or another object that is not {@code Serializable}, as a map of its fields, and makes the object again
 * where its class is at hand. Hazelcast's Compact format would keep the first class of each name for the member's life.
 */
record PlainObjects(ClassResolver classes) {
    /** The entry that holds the class's name, and after an {@code @} that of its jar. */
    static final String TYPE = "@type";

    private static final ClassValue<FieldLayout> LAYOUTS = new ClassValue<>() {
        @Override
        protected FieldLayout computeValue(Class<?> type) {
            try {
                return FieldLayout.of(type);
            } catch (NoSuchMethodException | NoSuchFieldException | InaccessibleObjectException e) {
                throw new HazelcastSerializationException(
                        "A %s cannot be sent or stored; make it a record or Serializable, or give it a constructor with no arguments"
                                .formatted(type.getName()));
            }
        }
    };

    private record FieldLayout(String label, List<Field> fields, Constructor<?> constructor) {
        static FieldLayout of(Class<?> type) throws NoSuchMethodException, NoSuchFieldException {
            var fields = new ArrayList<Field>();
            Constructor<?> constructor;
            if (type.isRecord()) {
                for (RecordComponent component : type.getRecordComponents()) {
                    fields.add(type.getDeclaredField(component.getName()));
                }
                constructor = type.getDeclaredConstructor(
                        fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            } else {
                for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                    Arrays.stream(owner.getDeclaredFields())
                            .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                            .forEach(fields::add);
                }
                if (fields.stream().map(Field::getName).distinct().count() < fields.size()) {
                    throw new NoSuchFieldException("A field hides another");
                }
                constructor = type.getDeclaredConstructor();
            }
            constructor.setAccessible(true);
            fields.forEach(field -> field.setAccessible(true));
            String jar = ClassResolver.jarOf(type);
            return new FieldLayout(type.getName() + (jar == null ? "" : "@" + jar), fields, constructor);
        }

        Object make(Map<?, ?> values) throws ReflectiveOperationException {
            Object[] parts = fields.stream()
                    .map(field -> part(field, values.get(field.getName())))
                    .toArray();
            if (constructor.getDeclaringClass().isRecord()) {
                return constructor.newInstance(parts);
            }
            Object made = constructor.newInstance();
            for (int i = 0; i < parts.length; i++) {
                fields.get(i).set(made, parts[i]);
            }
            return made;
        }

        private static @Nullable Object part(Field field, @Nullable Object value) {
            if (!field.getType().isEnum() || value == null) {
                return value;
            }
            return Arrays.stream(field.getType().getEnumConstants())
                    .filter(constant -> ((Enum<?>) constant).name().equals(value))
                    .findFirst()
                    .orElseThrow(() ->
                            new IllegalArgumentException("%s has no constant %s".formatted(field.getType(), value)));
        }
    }

    /** A field of an enum's type holds the constant's name, so that a client needs no class to read it. */
    static Map<String, ?> toMap(Object object) {
        FieldLayout layout = LAYOUTS.get(object.getClass());
        var map = new LinkedHashMap<String, @Nullable Object>();
        map.put(TYPE, layout.label());
        try {
            for (Field field : layout.fields()) {
                Object value = field.get(object);
                map.put(field.getName(), field.getType().isEnum() && value != null ? ((Enum<?>) value).name() : value);
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return map;
    }

    /** The object that a map was written for. Anything else, and a map whose class is gone, stays as it is. */
    @Nullable
    Object revive(@Nullable Object read) {
        if (!(read instanceof LinkedHashMap<?, ?> map && map.get(TYPE) instanceof String label)) {
            return read;
        }
        try {
            Class<?> type = classOf(label);
            return type == null ? read : LAYOUTS.get(type).make(map);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new HazelcastSerializationException(
                    "The stored fields %s do not fit %s".formatted(map.keySet(), label), e);
        }
    }

    private @Nullable Class<?> classOf(String label) throws ClassNotFoundException {
        int at = label.indexOf('@');
        if (at >= 0) {
            return classes.inJars(label.substring(0, at), label.substring(at + 1));
        }
        return label.startsWith("dev.jetlane.") ? Class.forName(label) : null;
    }
}
