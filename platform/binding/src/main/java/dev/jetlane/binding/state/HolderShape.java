package dev.jetlane.binding.state;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An {@link Optional} or an {@link AtomicReference}. */
final class HolderShape extends ValueShape {
    private final ValueShape content;

    HolderShape(Class<?> type, ValueShape content) {
        super(type);
        this.content = content;
    }

    @Override
    boolean isMutable(Object value) {
        return type != Optional.class;
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        requireExactClass(value);
        variant(0, out);
        content.write(contentOf(value), out);
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        if (type == Optional.class) {
            return Optional.ofNullable(content.read(in, null));
        }
        var holder = in.meet(new AtomicReference<@Nullable Object>());
        holder.set(content.read(in, null));
        return holder;
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        Object value = content.adopt(contentOf(old), null, adoption);
        if (type == Optional.class) {
            return Optional.ofNullable(value);
        }
        var holder = new AtomicReference<@Nullable Object>(value);
        return old instanceof AtomicReference<?> ? adoption.remember(old, holder) : holder;
    }

    private static @Nullable Object contentOf(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.orElse(null);
        }
        return value instanceof AtomicReference<?> reference ? reference.get() : value;
    }
}
