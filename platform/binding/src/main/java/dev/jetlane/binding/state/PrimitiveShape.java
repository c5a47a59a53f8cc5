package dev.jetlane.binding.state;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A primitive, which is stored as its box is but with no tag. */
final class PrimitiveShape extends ValueShape {
    private final LeafShape<?> box;

    PrimitiveShape(Class<?> type, LeafShape<?> box) {
        super(type);
        this.box = box;
    }

    @Override
    boolean isMutable(Object value) {
        return false;
    }

    @Override
    void write(@Nullable Object value, StateOutput out) {
        writeValue(requireNonNull(value), out);
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        box.writeContent(value, out);
    }

    @Override
    Object read(StateInput in, @Nullable Object made) {
        return readValue(0, in, null);
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        return box.readValue(0, in, null);
    }

    @Override
    Object adopt(@Nullable Object old, @Nullable Object made, Adoption adoption) {
        if (old == null) {
            throw new StateFault("holds null, which does not fit the type " + type);
        }
        return adoptValue(old, null, adoption);
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        return box.adoptValue(old, null, adoption);
    }
}
