package dev.jetlane.binding.state;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An application's record. It is written from its fields, and restored by its canonical constructor. */
final class RecordShape extends ValueShape {
    private final Constructor<?> constructor;
    private List<StateField> components = List.of();

    RecordShape(Class<?> type) {
        super(type);
        try {
            constructor = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
        constructor.setAccessible(true);
    }

    void setFields(List<StateField> fields) {
        List<String> order = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        components = fields.stream()
                .sorted(Comparator.comparing(field -> order.indexOf(field.name())))
                .toList();
    }

    /** Tries whether the constructor would change a value each time it is restored. Returns the stored order. */
    List<String> study() {
        Object once;
        Object twice;
        try {
            once = construct(
                    constructor, components.stream().map(RecordShape::sampleOf).toArray());
            twice = construct(
                    constructor,
                    components.stream().map(field -> field.get(once)).toArray());
        } catch (StateFault sampleRefused) {
            return names();
        }
        for (StateField field : components) {
            Object value = field.get(once);
            boolean comparable = field.shape() instanceof PrimitiveShape
                    || (field.shape() instanceof LeafShape<?>
                            && value != null
                            && !field.shape().isMutable(value));
            if (comparable && !Objects.equals(value, field.get(twice))) {
                throw new StateFault(
                                "is changed by the constructor of %s each time it is restored; convert it in a factory method"
                                        .formatted(StateFault.nameOf(type)))
                        .in(field.name());
            }
        }
        return names();
    }

    private List<String> names() {
        return components.stream().map(StateField::name).toList();
    }

    private static @Nullable Object sampleOf(StateField field) {
        for (Object sample : List.of(3, "a", List.of(), Map.of())) {
            try {
                return field.shape().adopt(sample, null, new Adoption(new KnownComparators()));
            } catch (StateFault misfit) {
                // The next may fit.
            }
        }
        return defaultOf(field);
    }

    private static @Nullable Object defaultOf(StateField field) {
        return field.shape().type == Optional.class
                ? Optional.empty()
                : Array.get(Array.newInstance(field.shape().type, 1), 0);
    }

    @Override
    boolean isMutable(Object value) {
        return false;
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        requireExactClass(value);
        variant(0, out);
        for (StateField component : components) {
            component.write(value, out);
        }
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        @Nullable Object[] values = new Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = components.get(i).shape().read(in, null);
        }
        return construct(constructor, values);
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        Map<StateField, @Nullable Object> stored = StateField.homes(old, components, type);
        return construct(
                constructor,
                components.stream()
                        .map(field -> stored.containsKey(field)
                                ? field.adopt(stored.get(field), null, adoption)
                                : defaultOf(field))
                        .toArray());
    }

    static Object construct(Constructor<?> constructor, @Nullable Object... values) {
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof VirtualMachineError error) {
                throw error;
            }
            throw new StateFault("is refused by the constructor of %s: %s"
                    .formatted(StateFault.nameOf(constructor.getDeclaringClass()), e.getCause()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
