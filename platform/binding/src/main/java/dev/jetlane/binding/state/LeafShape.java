package dev.jetlane.binding.state;

import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A class of the JDK that holds none of an application's objects. {@link LeafShapes} lists them. */
final class LeafShape<T> extends ValueShape {
    private final Class<T> leaf;
    private final boolean mutable;
    private final boolean hasOneClass;
    private final BiConsumer<T, StateOutput> writer;
    private final Function<StateInput, T> reader;
    private final @Nullable Function<BigDecimal, T> ofNumber;

    /** @param ofNumber for a kind of number: the nearest one to that given */
    LeafShape(
            Class<T> type,
            boolean mutable,
            BiConsumer<T, StateOutput> writer,
            Function<StateInput, T> reader,
            @Nullable Function<BigDecimal, T> ofNumber) {
        super(type);
        this.leaf = type;
        this.mutable = mutable;
        this.hasOneClass = !Modifier.isAbstract(type.getModifiers());
        this.writer = writer;
        this.reader = reader;
        this.ofNumber = ofNumber;
    }

    @Override
    boolean isMutable(Object value) {
        return mutable;
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        if (hasOneClass) {
            requireExactClass(value);
        }
        variant(0, out);
        writeContent(value, out);
    }

    void writeContent(Object value, StateOutput out) {
        writer.accept(leaf.cast(value), out);
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        T value = reader.apply(in);
        return mutable ? in.meet(value) : value;
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        if (leaf.isInstance(old)) {
            return old;
        }
        if (type == String.class && (old instanceof CharSequence || old instanceof Character)) {
            return old.toString();
        }
        if (type == String.class && old instanceof Enum<?> constant) {
            return constant.name();
        }
        if (type == Double.class && old instanceof Float single) {
            return single.doubleValue();
        }
        if (ofNumber != null && old instanceof Number) {
            try {
                var number = new BigDecimal(old.toString());
                T nearest = ofNumber.apply(number);
                if (new BigDecimal(nearest.toString()).compareTo(number) == 0) {
                    return nearest;
                }
            } catch (NumberFormatException notFinite) {
                throw StateFault.misfit(old, type);
            }
        }
        throw StateFault.misfit(old, type);
    }
}
