package dev.jetlane.binding.state;

import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * A collection that only its owner's constructor can make again: one with a comparator written in place, a subclass
 * such as a map that drops its eldest entry, or a wrapper.
 */
final class MadeContainer {
    private final Class<?> type;
    private final @Nullable Comparator<?> comparator;
    private final List<Object> signature;
    private final boolean certain;

    private MadeContainer(Object made, Object owner, boolean certain) {
        this.type = made.getClass();
        this.comparator = ContainerKind.comparatorOf(made);
        this.signature = comparator == null ? List.of() : ComparatorSignature.of(comparator, owner);
        this.certain = certain;
    }

    /**
     * Null where the container can be made without its owner, or not at all.
     *
     * @param certain whether the field can hold nothing but what this constructor put there
     */
    static @Nullable MadeContainer of(Object made, Object owner, boolean certain, KnownComparators comparators) {
        Class<?> type = made.getClass();
        ContainerKind kind = ContainerKind.of(type);
        boolean needed;
        if (kind != null) {
            needed = kind.isFilledInPlace() && !comparators.isKnown(ContainerKind.comparatorOf(made));
        } else if (StateField.isOfJdk(type)) {
            // These hide a bound or a backing collection, so another of the class may be unlike this one.
            needed = certain && isRefillable(made);
        } else {
            needed = isRefillable(made)
                    && StateField.declaredIn(type).stream()
                            .allMatch(field -> certain
                                    && (field.isSynthetic()
                                            || (Modifier.isFinal(field.getModifiers())
                                                    && field.getType().isPrimitive())));
        }
        return needed ? new MadeContainer(made, owner, certain) : null;
    }

    /** For a class that is no {@link ContainerKind}: whether its elements can be cleared and put back. */
    static boolean isRefillable(Object container) {
        Class<?> base = StateField.jdkBaseOf(container.getClass());
        return container instanceof BlockingQueue<?>
                || ContainerKind.of(base) != null
                || base.getName().matches(".*\\$(Synchronized.*|SetFromMap)");
    }

    boolean isLike(Object container, Object owner) {
        if (container.getClass() != type) {
            return false;
        }
        Comparator<?> its = ContainerKind.comparatorOf(container);
        return certain
                || its == comparator
                || (its != null && ComparatorSignature.of(its, owner).equals(signature));
    }
}
