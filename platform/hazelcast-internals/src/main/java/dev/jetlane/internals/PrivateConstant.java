package dev.jetlane.internals;

import java.lang.reflect.Field;

/** A static final field of one of Hazelcast's classes, where it is the only way in. */
record PrivateConstant(Class<?> owner, String name) {
    /** The owner must be initialized, and no code that reads the field may have run: the compiler takes it for a constant. */
    void set(Object value) {
        try {
            Field field = owner.getDeclaredField(name);
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            type.getMethod("putObjectVolatile", Object.class, long.class, Object.class)
                    .invoke(
                            unsafe,
                            type.getMethod("staticFieldBase", Field.class).invoke(unsafe, field),
                            type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field),
                            value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "This version of Java or Hazelcast does not let %s.%s be set".formatted(owner, name), e);
        }
    }
}
