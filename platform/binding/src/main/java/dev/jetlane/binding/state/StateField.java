package dev.jetlane.binding.state;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field of an application's class or record, and the shape of its values. */
record StateField(Field field, ValueShape shape) {
    private static final ClassValue<List<Field>> DECLARED = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            var fields = new ArrayList<Field>();
            for (Class<?> owner = type; owner != null && !isOfJdk(owner); owner = owner.getSuperclass()) {
                Arrays.stream(owner.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .sorted(Comparator.comparing(Field::getName))
                        .forEach(fields::add);
            }
            fields.forEach(field -> field.setAccessible(true));
            return List.copyOf(fields);
        }
    };

    /** The instance fields, with those inherited from the application's classes, in an order that is always the same. */
    static List<Field> declaredIn(Class<?> type) {
        return DECLARED.get(type);
    }

    static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    /** The class itself or its nearest superclass that is the JDK's. */
    static Class<?> jdkBaseOf(Class<?> type) {
        return isOfJdk(type) ? type : jdkBaseOf(type.getSuperclass());
    }

    static @Nullable Object valueOf(Field field, @Nullable Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    String name() {
        return field.getName();
    }

    @Nullable
    Object get(Object owner) {
        return valueOf(field, owner);
    }

    void set(Object owner, @Nullable Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    void write(Object owner, StateOutput out) {
        try {
            shape.write(get(owner), out);
        } catch (StateFault fault) {
            throw fault.in(name());
        }
    }

    @Nullable
    Object adopt(@Nullable Object old, @Nullable Object made, Adoption adoption) {
        try {
            return shape.adopt(old, made, adoption);
        } catch (StateFault fault) {
            throw fault.in(name());
        }
    }

    /** Gives each stored field of another version's object its home: the field of its name, or else of that alias. */
    static Map<StateField, @Nullable Object> homes(Object old, List<StateField> fields, Class<?> type) {
        if (isOfJdk(old.getClass())
                || old instanceof Enum<?>
                || old instanceof Collection<?>
                || old instanceof Map<?, ?>
                || old.getClass().isArray()) {
            throw StateFault.misfit(old, type);
        }
        var values = new HashMap<StateField, @Nullable Object>();
        for (Field stored : declaredIn(old.getClass())) {
            if (Modifier.isTransient(stored.getModifiers()) || stored.isSynthetic()) {
                continue;
            }
            List<StateField> free =
                    fields.stream().filter(field -> !values.containsKey(field)).toList();
            StateField home = free.stream()
                    .filter(field -> field.name().equals(stored.getName()))
                    .findFirst()
                    .or(() -> free.stream()
                            .filter(field -> !Collections.disjoint(namesOf(field.field), namesOf(stored)))
                            .findFirst())
                    .orElseThrow(
                            () -> new StateFault("has no place in %s; keep it, or give its new field @JsonAlias(\"%s\")"
                                            .formatted(StateFault.nameOf(type), stored.getName()))
                                    .in(stored.getName()));
            values.put(home, valueOf(stored, old));
        }
        return values;
    }

    private static List<String> namesOf(Field field) {
        var names = new ArrayList<>(List.of(field.getName()));
        JsonProperty property = field.getAnnotation(JsonProperty.class);
        if (property != null && !property.value().isEmpty()) {
            names.add(property.value());
        }
        JsonAlias alias = field.getAnnotation(JsonAlias.class);
        if (alias != null) {
            names.addAll(List.of(alias.value()));
        }
        return names;
    }
}
