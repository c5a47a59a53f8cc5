package dev.jetlane.binding.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An enum, stored by position and carried over by name. */
final class EnumShape extends ValueShape {
    private final Object[] constants;

    EnumShape(Class<?> type) {
        super(type);
        constants = type.getEnumConstants();
    }

    @Override
    boolean isMutable(Object value) {
        return false;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The checksum of the layout covers the order of the constants.
    void writeValue(Object value, StateOutput out) {
        variant(((Enum<?>) type.cast(value)).ordinal(), out);
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        return constants[variant];
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        Object name = old instanceof Enum<?> constant ? constant.name() : old;
        return Arrays.stream(constants)
                .filter(constant -> ((Enum<?>) constant).name().equals(name))
                .findFirst()
                .orElseThrow(() -> StateFault.misfit(old, type));
    }
}
