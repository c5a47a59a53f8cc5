package dev.jetlane.binding.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Derives the shapes of one state class. Throws a {@link StateFault} at the first field that cannot be kept. */
final class ShapeFinder {
    /** A generic class that nests itself in ever new types has no end. */
    private static final int MAX_DEPTH = 100;

    private final TypeFactory types = TypeFactory.createDefaultInstance();
    private final Map<JavaType, ValueShape> found = new HashMap<>();
    private final List<Runnable> studies = new ArrayList<>();
    private final List<String> path = new ArrayList<>();
    private final List<String> layout = new ArrayList<>();
    private final Class<?> root;
    private final @Nullable Supplier<?> create;
    private final KnownComparators comparators;

    ShapeFinder(Class<?> root, @Nullable Supplier<?> create, KnownComparators comparators) {
        this.root = root;
        this.create = create;
        this.comparators = comparators;
    }

    ValueShape find() {
        JavaType type = types.constructType(root);
        ValueShape shape = create != null && isConcrete(root) && !StateField.isOfJdk(root) && !root.isArray()
                ? exactly(type)
                : of(type);
        studies.forEach(Runnable::run);
        layout.addAll(comparators.names());
        return shape;
    }

    /** All that the meaning of the stored bytes depends on. */
    String layout() {
        return String.join("\n", layout);
    }

    private ValueShape of(JavaType type) {
        Class<?> raw = type.getRawClass();
        LeafShape<?> leaf = LeafShapes.of(MethodType.methodType(raw).wrap().returnType());
        if (leaf != null) {
            layout.add(raw.getName());
            return raw.isPrimitive() ? new PrimitiveShape(raw, leaf) : leaf;
        }
        if (raw.isEnum()) {
            Stream.of(raw.getEnumConstants()).forEach(constant -> layout.add(((Enum<?>) constant).name()));
            return new EnumShape(raw);
        }
        if (raw.isArray()) {
            layout.add("[]");
            return new ArrayShape(raw, of(type.getContentType()));
        }
        if (StateField.isOfJdk(raw) || (!path.isEmpty() && isConcrete(raw) && type.isContainerType())) {
            layout.add(raw.getName());
            return ofJdk(type);
        }
        return raw.isSealed() || raw.isAnnotationPresent(JsonSubTypes.class) ? sealed(type) : exactly(type);
    }

    private ValueShape ofJdk(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw == Optional.class || raw == AtomicReference.class) {
            return new HolderShape(raw, parameter(type, raw, 0));
        }
        if (Map.Entry.class.isAssignableFrom(raw)) {
            return new PairShape(raw, parameter(type, Map.Entry.class, 0), parameter(type, Map.Entry.class, 1));
        }
        if (Collection.class.isAssignableFrom(raw)) {
            return new ContainerShape(raw, parameter(type, Collection.class, 0), null, comparators);
        }
        if (Map.class.isAssignableFrom(raw) && raw != IdentityHashMap.class && raw != WeakHashMap.class) {
            return new ContainerShape(raw, parameter(type, Map.class, 0), parameter(type, Map.class, 1), comparators);
        }
        if (raw == Object.class) {
            throw new StateFault("may hold any Object; declare the type of its values, or a sealed type");
        }
        throw new StateFault(
                "is a %s, which cannot be stored; keep numbers, texts, times, and records, classes and collections of these"
                        .formatted(raw.getName()));
    }

    private ValueShape parameter(JavaType type, Class<?> generic, int index) {
        return of(type.findSuperType(generic).containedTypeOrUnknown(index));
    }

    private ValueShape sealed(JavaType type) {
        // Apart from the shape of the class itself, which may be one of the choices.
        JavaType key = types.constructArrayType(type);
        ValueShape known = found.get(key);
        if (known != null) {
            layout.add(type.getRawClass().getName());
            return known;
        }
        var shape = new SealedShape(type.getRawClass());
        found.put(key, shape);
        var classes = new TreeSet<Class<?>>(Comparator.comparing(Class::getName));
        collect(type.getRawClass(), classes);
        for (Class<?> choice : classes) {
            JavaType special = types.constructSpecializedType(type, choice);
            shape.choices.add(choice.isEnum() ? of(special) : exactly(special));
        }
        return shape;
    }

    private static void collect(Class<?> type, Set<Class<?>> classes) {
        JsonSubTypes listed = type.getDeclaredAnnotation(JsonSubTypes.class);
        if (type.isEnum() || isConcrete(type) || (!type.isSealed() && listed == null)) {
            classes.add(type);
        }
        if (type.isSealed() && !type.isEnum()) {
            Stream.of(type.getPermittedSubclasses()).forEach(permitted -> collect(permitted, classes));
        } else if (listed != null) {
            Stream.of(listed.value())
                    .map(JsonSubTypes.Type::value)
                    .filter(subtype -> subtype != type && type.isAssignableFrom(subtype))
                    .forEach(subtype -> collect(subtype, classes));
        }
    }

    private ValueShape exactly(JavaType type) {
        Class<?> raw = type.getRawClass();
        layout.add(raw.getName());
        ValueShape known = found.get(type);
        if (known != null) {
            return known;
        }
        requireOwnData(raw);
        comparators.addConstantsOf(raw);
        if (raw.isRecord()) {
            var shape = new RecordShape(raw);
            found.put(type, shape);
            shape.setFields(fieldsOf(type));
            study(shape::study);
            return shape;
        }
        var shape = new ClassShape(raw, raw == root ? create : null);
        found.put(type, shape);
        shape.setFields(fieldsOf(type));
        study(() -> shape.study(comparators));
        return shape;
    }

    private void requireOwnData(Class<?> type) {
        String name = StateFault.nameOf(type);
        if (!isConcrete(type)) {
            throw new StateFault("is a %s, whose classes are not known; seal it, or declare one class".formatted(name));
        }
        if (type.isHidden() || path.size() > MAX_DEPTH) {
            throw new StateFault("is a %s, which cannot be stored".formatted(name));
        }
        Class<?> base = StateField.jdkBaseOf(type);
        if (base != Object.class && base != Record.class) {
            throw new StateFault(
                    "is a %s, which extends %s; hold that in a field instead".formatted(name, base.getName()));
        }
        if (StateField.declaredIn(type).stream().anyMatch(Field::isSynthetic)) {
            throw new StateFault(
                    "is a %s, which holds on to the code around it; make it a static class".formatted(name));
        }
    }

    private List<StateField> fieldsOf(JavaType type) {
        var fields = new ArrayList<StateField>();
        for (Field field : StateField.declaredIn(type.getRawClass())) {
            path.add(field.getName());
            layout.add(field.getName());
            try {
                if (Modifier.isTransient(field.getModifiers())) {
                    throw new StateFault(
                            "is transient, so it would be lost whenever the state is restored; remove the word, or the field");
                }
                JavaType owner = type.findSuperType(field.getDeclaringClass());
                fields.add(new StateField(
                        field, of(types.resolveMemberType(field.getGenericType(), owner.getBindings()))));
            } catch (StateFault fault) {
                throw fault.in(field.getName());
            }
            path.remove(path.size() - 1);
        }
        return fields;
    }

    /** Puts off what runs an application's constructors until every shape is whole. */
    private void study(Supplier<List<String>> study) {
        String where = String.join(".", path);
        studies.add(() -> {
            try {
                layout.addAll(study.get());
            } catch (StateFault fault) {
                throw where.isEmpty() ? fault : fault.in(where);
            }
        });
    }

    private static boolean isConcrete(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers());
    }
}
