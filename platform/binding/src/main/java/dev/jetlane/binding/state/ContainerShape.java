package dev.jetlane.binding.state;

import static dev.jetlane.binding.state.ContainerKind.asCollection;
import static dev.jetlane.binding.state.ContainerKind.asMap;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A collection or a map. It comes back as the class that it was, in the same order and with the same comparator. */
final class ContainerShape extends ValueShape {
    /** The variant for what the owner's constructor makes; the others are the kinds. */
    private static final int AS_MADE = 0;

    private final ValueShape elements;

    /** Null unless it is a map, whose keys are then the elements. */
    private final @Nullable ValueShape values;

    private final KnownComparators comparators;

    ContainerShape(Class<?> type, ValueShape elements, @Nullable ValueShape values, KnownComparators comparators) {
        super(type);
        this.elements = elements;
        this.values = values;
        this.comparators = comparators;
    }

    @Override
    boolean isMutable(Object value) {
        ContainerKind kind = ContainerKind.of(value.getClass());
        return kind == null || kind.isFilledInPlace();
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The kinds keep their positions.
    void writeValue(Object container, StateOutput out) {
        ContainerKind kind = ContainerKind.of(container.getClass());
        if (kind == null
                || (!elements.type.isEnum() && (kind == ContainerKind.ENUM_SET || kind == ContainerKind.ENUM_MAP))) {
            throw new StateFault("holds a %s, which cannot be made again; copy it into a common collection of the JDK"
                    .formatted(container.getClass().getName()));
        }
        variant(1 + kind.refinedBy(container).ordinal(), out);
        out.unsigned(
                kind.hasTable()
                        ? ContainerKind.tableBits(container)
                        : comparators.numberOf(ContainerKind.comparatorOf(container)));
        writeElements(container, out);
    }

    /** Writes a container that is to be restored into the one that its owner's constructor makes. */
    void writeAsMade(Object container, StateOutput out) {
        if (isNew(container, out)) {
            variant(AS_MADE, out);
            writeElements(container, out);
        }
    }

    private void writeElements(Object container, StateOutput out) {
        out.unsigned(ContainerKind.sizeOf(container));
        if (values == null) {
            for (Object element : (Collection<?>) container) {
                elements.write(element, out);
            }
        } else {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) container).entrySet()) {
                elements.write(entry.getKey(), out);
                values.write(entry.getValue(), out);
            }
        }
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        if (variant == AS_MADE) {
            if (made == null) {
                throw new StateFault("is no longer made by its constructor");
            }
            return readElements(in.meet(ContainerKind.cleared(made)), in.count(), in);
        }
        ContainerKind kind = ContainerKind.at(variant - 1);
        int setting = in.index();
        Comparator<?> order = kind.hasTable() ? null : comparators.at(setting);
        Object container = made != null && isLike(made, kind, order)
                ? ContainerKind.cleared(kind.hasTable() ? grown(made, setting) : made)
                : kind.start(order, kind.hasTable() ? setting : 0, elements.type);
        if (kind.isFilledInPlace()) {
            in.meet(container);
        }
        int count = in.count();
        return kind == ContainerKind.HASH_MAP && count > (3L << setting) / 4
                ? fillTightly(container, readElements(new LinkedHashMap<>(), count, in))
                : kind.finish(readElements(container, count, in));
    }

    /**
     * {@code merge} and the {@code compute} methods grow a table one entry later than {@code put} does, and add at the
     * head of a bucket. A map that they left that full keeps its order only if it is filled by them, backwards.
     */
    private static Object fillTightly(Object map, Object entries) {
        var keys = new ArrayList<>(asMap(entries).keySet());
        Collections.reverse(keys);
        keys.forEach(key -> asMap(map).computeIfAbsent(key, absent -> true));
        asMap(entries).forEach(asMap(map)::put);
        return map;
    }

    /** A table grows only by being filled. */
    private static Object grown(Object hashed, int tableBits) {
        for (int filler = 0; tableBits > 4 && ContainerKind.sizeOf(hashed) <= (3L << tableBits) / 8; filler++) {
            if (hashed instanceof Map<?, ?>) {
                asMap(hashed).put(filler, null);
            } else {
                asCollection(hashed).add(filler);
            }
        }
        return hashed;
    }

    private static boolean isLike(Object made, ContainerKind kind, @Nullable Comparator<?> order) {
        ContainerKind its = ContainerKind.of(made.getClass());
        return its != null
                && its.refinedBy(made) == kind
                && kind.isFilledInPlace()
                && Objects.equals(ContainerKind.comparatorOf(made), order);
    }

    private Object readElements(Object container, int count, StateInput in) {
        for (int left = count; left > 0; left--) {
            if (values == null) {
                asCollection(container).add(elements.read(in, null));
            } else {
                asMap(container).put(elements.read(in, null), values.read(in, null));
            }
        }
        return container;
    }

    /** The new version's constructor chooses the class and the order where it makes the container. */
    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        if (made != null && isMutable(made)) {
            return adoptElements(old, adoption.remember(old, ContainerKind.cleared(made)), adoption);
        }
        ContainerKind kind = kindFor(old);
        Comparator<?> order = ContainerKind.isSorted(kind.start(null, 0, elements.type))
                ? comparators.namesakeOf(ContainerKind.comparatorOf(old), adoption.oldComparators)
                : null;
        Object container = kind.start(order, 0, elements.type);
        return kind.finish(
                adoptElements(old, kind.isFilledInPlace() ? adoption.remember(old, container) : container, adoption));
    }

    private ContainerKind kindFor(Object old) {
        return Stream.concat(
                        Stream.ofNullable(ContainerKind.of(old.getClass())).map(kind -> kind.refinedBy(old)),
                        Stream.of(ContainerKind.values()))
                .filter(kind ->
                        elements.type.isEnum() || (kind != ContainerKind.ENUM_SET && kind != ContainerKind.ENUM_MAP))
                .filter(kind -> type.isInstance(kind.finish(kind.start(null, 0, elements.type))))
                .findFirst()
                .orElseThrow(() -> StateFault.misfit(old, type));
    }

    private Object adoptElements(Object old, Object container, Adoption adoption) {
        int size;
        if (values == null) {
            List<?> all = elementsOf(old, type);
            all.forEach(element -> asCollection(container).add(elements.adopt(element, null, adoption)));
            size = all.size();
        } else if (old instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                asMap(container)
                        .put(
                                elements.adopt(entry.getKey(), null, adoption),
                                values.adopt(entry.getValue(), null, adoption));
            }
            size = map.size();
        } else {
            throw StateFault.misfit(old, type);
        }
        if (ContainerKind.sizeOf(container) != size) {
            throw new StateFault("holds %d elements, of which the new collection would keep %d"
                    .formatted(size, ContainerKind.sizeOf(container)));
        }
        return container;
    }

    /** The elements of an old array or collection. */
    static List<?> elementsOf(Object old, Class<?> wanted) {
        if (old instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        }
        if (!old.getClass().isArray()) {
            throw StateFault.misfit(old, wanted);
        }
        return IntStream.range(0, Array.getLength(old))
                .mapToObj(i -> Array.get(old, i))
                .toList();
    }
}
