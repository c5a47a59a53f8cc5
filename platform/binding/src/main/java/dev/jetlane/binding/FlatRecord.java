package dev.jetlane.binding;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record class's components and its canonical constructor. */
final class FlatRecord {
    final RecordComponent[] components;
    private final String[] names;
    private final boolean[] required;
    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> plain = new HashMap<>();
    private final MethodHandle constructor;

    FlatRecord(Class<?> type) {
        components = type.getRecordComponents();
        names = new String[components.length];
        required = new boolean[components.length];
        var types = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            names[i] = components[i].getName();
            types[i] = components[i].getType();
            required[i] = types[i].isPrimitive();
            exact.put(names[i], i);
            plain.putIfAbsent(FieldNames.plain(names[i]), i);
        }
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(types);
            canonical.setAccessible(true);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asFixedArity()
                    .asSpreader(Object[].class, types.length)
                    .asType(MethodType.methodType(Object.class, Object[].class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot construct " + type.getName(), e);
        }
    }

    /** The component that a JSON field fills, or -1. */
    int indexOf(String field) {
        Integer index = exact.get(field);
        return index != null ? index : plain.getOrDefault(FieldNames.plain(field), -1);
    }

    boolean isNamed(int index, String field) {
        return names[index].equals(field);
    }

    Object construct(@Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            if (required[i] && values[i] == null) {
                throw new Unreadable("Field '%s' is missing".formatted(names[i]));
            }
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (RuntimeException e) {
            throw new Unreadable(e.getMessage() == null ? e.toString() : e.getMessage());
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new Unreadable(e.toString());
        }
    }
}
