package dev.jetlane.binding;

import dev.jetlane.binding.state.StateFault;
import dev.jetlane.binding.state.StateFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stores a fold's state, or a reduce's row, by all of its fields. What is read back behaves as what was written: its
 * collections have their classes, orders and comparators, and an object that was in it twice is still one. Thread-safe.
 */
public final class StateCodec<S> {
    private final Class<? extends S> type;
    private final StateFormat format;

    StateCodec(Class<? extends S> type, @Nullable Supplier<S> create) {
        if (type.getTypeParameters().length > 0) {
            throw new IllegalArgumentException(
                    "A %s cannot be restored, since its element types are unknown; make it a field of a state class of your own"
                            .formatted(type.getSimpleName()));
        }
        this.type = type;
        this.format = new StateFormat(type, create);
    }

    /**
     * Throws {@link IllegalArgumentException}, naming the field, for a type that cannot be kept faithfully. The other
     * methods keep such a type as well as they can, for the sake of jars that are deployed already.
     */
    public void check() {
        try {
            format.check();
        } catch (StateFault fault) {
            throw new IllegalArgumentException(
                    "%s cannot be kept. %s".formatted(type.getName(), fault.getMessage()), fault);
        }
    }

    /** Throws {@link Unreadable}, naming the field, for a value that would not come back as it is. */
    public byte[] write(S state) {
        try {
            return format.write(state);
        } catch (StateFault fault) {
            throw unreadable(fault);
        }
    }

    /** Reads what this class wrote, in any release's format, or throws {@link Unreadable}. */
    public S read(byte[] bytes) {
        try {
            return type.cast(format.read(bytes));
        } catch (StateFault fault) {
            throw unreadable(fault);
        }
    }

    /**
     * Reads a state that another version's class wrote. Fields are matched by name, and new ones keep their initial
     * values.
     *
     * @throws Unreadable naming a stored field that has no place in this class, or whose value does not fit
     */
    public S carriedFrom(StateCodec<?> old, byte[] bytes) {
        try {
            return type.cast(format.carriedFrom(old.format, bytes));
        } catch (StateFault fault) {
            throw unreadable(fault);
        }
    }

    private static Unreadable unreadable(StateFault fault) {
        return new Unreadable(String.valueOf(fault.getMessage()));
    }
}
