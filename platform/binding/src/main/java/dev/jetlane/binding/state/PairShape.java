package dev.jetlane.binding.state;

import java.util.AbstractMap.SimpleEntry;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Map.Entry} that stands alone, as a pair. */
final class PairShape extends ValueShape {
    private static final Class<?> OF_MAP_ENTRY = Map.entry(0, 0).getClass();

    private final ValueShape keys;
    private final ValueShape values;

    PairShape(Class<?> type, ValueShape keys, ValueShape values) {
        super(type);
        this.keys = keys;
        this.values = values;
    }

    @Override
    boolean isMutable(Object value) {
        return false;
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        Class<?> actual = value.getClass();
        if (actual != SimpleEntry.class && actual != SimpleImmutableEntry.class && actual != OF_MAP_ENTRY) {
            throw new StateFault("holds an entry that belongs to a map; copy it with Map.entry, or into a record");
        }
        if (actual == SimpleEntry.class && out.meet(value) >= 0) {
            throw new StateFault("holds a SimpleEntry that is in the state twice; use a class of your own");
        }
        var pair = (Map.Entry<?, ?>) value;
        variant(actual == SimpleEntry.class ? 1 : 0, out);
        keys.write(pair.getKey(), out);
        values.write(pair.getValue(), out);
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        if (variant == 1) {
            // Nothing refers back to it, but it took a number.
            in.meet(this);
        }
        return pair(variant == 1, keys.read(in, null), values.read(in, null));
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        if (!(old instanceof Map.Entry<?, ?> pair)) {
            throw StateFault.misfit(old, type);
        }
        return pair(
                type == SimpleEntry.class || (type == Map.Entry.class && old instanceof SimpleEntry<?, ?>),
                keys.adopt(pair.getKey(), null, adoption),
                values.adopt(pair.getValue(), null, adoption));
    }

    private static Object pair(boolean mutable, @Nullable Object key, @Nullable Object value) {
        return mutable ? new SimpleEntry<>(key, value) : new SimpleImmutableEntry<>(key, value);
    }
}
