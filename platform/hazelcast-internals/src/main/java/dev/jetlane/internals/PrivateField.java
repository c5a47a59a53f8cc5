package dev.jetlane.internals;

import java.lang.reflect.Field;

/** An instance field of one of Hazelcast's classes that has no accessor. */
final class PrivateField<V> {
    private final Field field;

    PrivateField(Class<?> owner, String name) {
        try {
            field = owner.getDeclaredField(name);
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("This version of Hazelcast has no %s.%s".formatted(owner, name), e);
        }
        field.setAccessible(true);
    }

    @SuppressWarnings("unchecked") // Whoever names the field states its type.
    V get(Object owner) {
        try {
            return (V) field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    void set(Object owner, V value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
