package dev.jetlane.binding.state;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An application's class. It is restored by making a new instance, and setting every field. */
final class ClassShape extends ValueShape {
    /** @param own whether each instance gets an object of its own in the field, which may then be filled in place */
    private record Slot(
            StateField field, boolean own, @Nullable MadeContainer made) {}

    private final Supplier<?> create;
    private List<StateField> fields = List.of();
    private Slot[] slots = {};

    /** A comparator written in the constructor may have captured any field's object, so those must be kept. */
    private boolean fillsInPlace;

    ClassShape(Class<?> type, @Nullable Supplier<?> create) {
        super(type);
        this.create = create == null ? constructorOf(type) : create;
    }

    void setFields(List<StateField> fields) {
        this.fields = fields;
    }

    /** Learns what the constructor makes, once all comparators are known. Returns the fields in their stored order. */
    List<String> study(KnownComparators comparators) {
        Object sample = create.get();
        Object other = create.get();
        if (sample == other) {
            throw new StateFault("is one object for all keys; make a new one each time");
        }
        Constructor<?>[] constructors = type.getDeclaredConstructors();
        boolean oneWay = constructors.length == 1 && constructors[0].getParameterCount() == 0;
        var studied = new ArrayList<Slot>();
        for (StateField field : fields) {
            Object made = field.get(sample);
            boolean own = made != null
                    && made != field.get(other)
                    && fields.stream()
                            .takeWhile(earlier -> !earlier.equals(field))
                            .noneMatch(earlier -> earlier.get(sample) == made);
            MadeContainer container = null;
            if (own && made != null && field.shape() instanceof ContainerShape) {
                boolean isFinal = Modifier.isFinal(field.field().getModifiers());
                if (isFinal && isViewOfAnother(made, sample)) {
                    throw new StateFault("is a view of another field; make the view where it is used").in(field.name());
                }
                container = MadeContainer.of(made, sample, isFinal && oneWay, comparators);
            }
            studied.add(new Slot(field, own, container));
        }
        // Such a container may consult the other fields while it is filled.
        studied.sort(Comparator.comparing(slot -> slot.made() != null));
        slots = studied.toArray(Slot[]::new);
        fillsInPlace = studied.stream().anyMatch(slot -> slot.made() != null);
        return studied.stream().map(slot -> slot.field().name()).toList();
    }

    private boolean isViewOfAnother(Object made, Object sample) {
        return made.getClass().getName().contains("$Unmodifiable")
                && fields.stream()
                        .map(field -> field.get(sample))
                        .anyMatch(sibling -> sibling != made
                                && (sibling instanceof Collection<?> || sibling instanceof Map<?, ?>)
                                && ContainerKind.sizeOf(sibling) == ContainerKind.sizeOf(made));
    }

    @Override
    boolean isMutable(Object value) {
        return true;
    }

    @Override
    void writeValue(Object value, StateOutput out) {
        requireExactClass(value);
        variant(0, out);
        for (Slot slot : slots) {
            StateField field = slot.field();
            Object container = slot.made() == null ? null : field.get(value);
            if (container == null || slot.made() == null || !slot.made().isLike(container, value)) {
                field.write(value, out);
                continue;
            }
            try {
                ((ContainerShape) field.shape()).writeAsMade(container, out);
            } catch (StateFault fault) {
                throw fault.in(field.name());
            }
        }
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        Object value = in.meet(instance(made));
        for (Slot slot : slots) {
            StateField field = slot.field();
            field.set(value, field.shape().read(in, fillsInPlace && slot.own() ? field.get(value) : null));
        }
        return value;
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        Map<StateField, @Nullable Object> stored = StateField.homes(old, fields, type);
        Object value = adoption.remember(old, made != null && made.getClass() == type ? made : create.get());
        for (Slot slot : slots) {
            StateField field = slot.field();
            if (stored.containsKey(field)) {
                field.set(value, field.adopt(stored.get(field), slot.own() ? field.get(value) : null, adoption));
            }
        }
        return value;
    }

    /** Its own constructor must have made the containers that were written as made. */
    private Object instance(@Nullable Object made) {
        return made != null && made.getClass() == type && !fillsInPlace ? made : create.get();
    }

    /** The constructor with no arguments, or else none at all, as in Java's own serialization. */
    private static Supplier<?> constructorOf(Class<?> type) {
        Constructor<?> constructor;
        try {
            try {
                constructor = type.getDeclaredConstructor();
            } catch (NoSuchMethodException e) {
                Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
                constructor = (Constructor<?>) factory.getMethod(
                                "newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                type,
                                Object.class.getConstructor());
            }
        } catch (ReflectiveOperationException e) {
            throw new StateFault(
                    "is a %s, which needs a constructor with no arguments".formatted(StateFault.nameOf(type)));
        }
        constructor.setAccessible(true);
        Constructor<?> chosen = constructor;
        return () -> RecordShape.construct(chosen);
    }
}
