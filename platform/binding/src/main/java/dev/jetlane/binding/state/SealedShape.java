package dev.jetlane.binding.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type with a known list of classes. A value is stored with its class's position, and carried over by its name. */
final class SealedShape extends ValueShape {
    /** Filled after this shape exists, since they may refer to it. */
    final List<ValueShape> choices = new ArrayList<>();

    SealedShape(Class<?> type) {
        super(type);
    }

    @Override
    boolean isMutable(Object value) {
        return false;
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        Class<?> actual = classOf(value);
        for (int i = 0; i < choices.size(); i++) {
            if (choices.get(i).type == actual) {
                variant(i, out);
                choices.get(i).write(value, out);
                return;
            }
        }
        throw new StateFault("holds a %s, which is not one of the classes that %s lists"
                .formatted(StateFault.nameOf(actual), StateFault.nameOf(type)));
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        return requireNonNull(choices.get(variant).read(in, null));
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        Class<?> actual = classOf(old);
        List<ValueShape> namesakes = choices.stream()
                .filter(choice -> choice.type.getSimpleName().equals(actual.getSimpleName()))
                .toList();
        return namesakes.stream()
                .filter(choice -> namesakes.size() == 1 || choice.type.getName().equals(actual.getName()))
                .findFirst()
                .orElseThrow(() -> StateFault.misfit(old, type))
                .adoptValue(old, null, adoption);
    }

    private static Class<?> classOf(Object value) {
        return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    }
}
