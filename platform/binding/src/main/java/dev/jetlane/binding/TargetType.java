package dev.jetlane.binding;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.type.TypeFactory;

/** What a value will be read into, for formats that can give it in several ways. It holds no class of an application's. */
public final class TargetType {
    public static final TargetType ANY = new TargetType(Object.class);

    private static final Set<Class<?>> WHOLE_NUMBERS = Set.of(int.class, Integer.class, long.class, Long.class);

    private final Class<?> type;
    private final Map<String, TargetType> fields = new HashMap<>();
    private @Nullable TargetType element;

    private TargetType(Class<?> type) {
        this.type = type;
    }

    public static TargetType of(Class<?> type) {
        TypeFactory types = TypeFactory.createDefaultInstance();
        return of(types.constructType(type), types, new HashMap<>());
    }

    private static TargetType of(JavaType type, TypeFactory types, Map<Class<?>, TargetType> known) {
        Class<?> raw = type.getRawClass();
        if (type.getContentType() != null) {
            var container = new TargetType(Collection.class);
            container.element = of(type.getContentType(), types, known);
            return container;
        }
        if (raw.getModule().isNamed()) {
            return new TargetType(raw);
        }
        TargetType target = known.get(raw);
        if (target != null || JsonNode.class.isAssignableFrom(raw)) {
            return target == null ? ANY : target;
        }
        target = new TargetType(Record.class);
        known.put(raw, target);
        for (Class<?> owner = raw; owner != null && !owner.getModule().isNamed(); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    JsonProperty renamed = field.getAnnotation(JsonProperty.class);
                    target.fields.putIfAbsent(
                            FieldNames.plain(
                                    renamed == null || renamed.value().isEmpty() ? field.getName() : renamed.value()),
                            of(types.constructType(field.getGenericType()), types, known));
                }
            }
        }
        return target;
    }

    /** {@link #ANY} for a field that it lacks. */
    public TargetType field(String name) {
        return element != null ? element : fields.getOrDefault(FieldNames.plain(name), ANY);
    }

    /** Of a list or a map. */
    public TargetType element() {
        return element == null ? ANY : element;
    }

    /** One of the JDK's classes. */
    public Class<?> type() {
        return type;
    }

    public boolean isWholeNumber() {
        return WHOLE_NUMBERS.contains(type);
    }
}
