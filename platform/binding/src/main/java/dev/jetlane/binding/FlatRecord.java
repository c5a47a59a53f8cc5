package dev.jetlane.binding;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.OptBoolean;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.json.JsonMapper;

/** A record of texts and {@link Scalar}s that Jackson reads by names alone, through its canonical constructor. */
final class FlatRecord {
    final Class<?>[] types;
    final FieldTable table;

    /** The component for each of the table's names. */
    private final int[] components;

    private final boolean[] required;
    private final MethodHandle constructor;

    private FlatRecord(Class<?> type, Class<?>[] types, FieldTable table, int[] components) {
        this.types = types;
        this.table = table;
        this.components = components;
        required = new boolean[types.length];
        for (int i = 0; i < types.length; i++) {
            required[i] = types[i].isPrimitive();
        }
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(types);
            canonical.setAccessible(true);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asFixedArity()
                    .asSpreader(Object[].class, types.length)
                    .asType(MethodType.methodType(Object.class, Object[].class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot construct " + type.getName(), e);
        }
    }

    /** Null for any other type. The names are those of the mapper's own reader. */
    static @Nullable FlatRecord of(Class<?> type, JsonMapper mapper, Rules rules) {
        if (!type.isRecord() || !annotationsOf(type).allMatch(FlatRecord::isAboutNamesOnly)) {
            return null;
        }
        Class<?>[] types = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        if (!Stream.of(types).allMatch(field -> field == String.class || Scalar.of(field, rules) != null)) {
            return null;
        }
        DeserializationContext context = mapper._deserializationContext();
        Object reader;
        try {
            reader = context.findRootValueDeserializer(context.constructType(type));
        } catch (JacksonException wordedByTheGeneralReader) {
            return null;
        }
        if (!(reader instanceof MatchingDeserializer matching)) {
            return null;
        }
        if (!(matching.bean().getValueInstantiator().getWithArgsCreator() instanceof AnnotatedConstructor creator)
                || !Arrays.equals(creator.getAnnotated().getParameterTypes(), types)) {
            return null;
        }
        FieldTable table = matching.table(context.getConfig());
        int[] components = table.names.stream()
                .map(name -> matching.bean().findProperty(PropertyName.construct(name)))
                .mapToInt(property -> property instanceof CreatorProperty ? property.getCreatorIndex() : -1)
                .toArray();
        boolean oneEach =
                components.length == types.length && IntStream.of(components).allMatch(index -> index >= 0);
        return oneEach ? new FlatRecord(type, types, table, components) : null;
    }

    private static Stream<Annotation> annotationsOf(Class<?> type) {
        Stream<AnnotatedElement> parameters =
                Stream.of(type.getDeclaredConstructors()).flatMap(each -> Stream.of(each.getParameters()));
        Stream<AnnotatedElement> members = Stream.<AnnotatedElement[]>of(
                        new AnnotatedElement[] {type},
                        type.getDeclaredFields(),
                        type.getDeclaredMethods(),
                        type.getDeclaredConstructors())
                .flatMap(Stream::of);
        return Stream.concat(
                        Stream.concat(members, parameters).flatMap(element -> Stream.of(element.getAnnotations())),
                        Stream.of(type.getInterfaces()).flatMap(FlatRecord::annotationsOf))
                .filter(annotation -> annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class)
                        || annotation.annotationType().isAnnotationPresent(JacksonAnnotationsInside.class));
    }

    private static boolean isAboutNamesOnly(Annotation annotation) {
        if (annotation instanceof JsonProperty named) {
            return named.access() == JsonProperty.Access.AUTO
                    && !named.required()
                    && named.isRequired() == OptBoolean.DEFAULT;
        }
        if (annotation instanceof JsonIgnoreProperties ignored) {
            return ignored.value().length == 0;
        }
        return annotation instanceof JsonAlias
                || annotation instanceof JsonInclude
                || annotation instanceof JsonPropertyOrder;
    }

    int componentOf(FieldTable.Match match) {
        return match.index() < 0 ? -1 : components[match.index()];
    }

    /** Whether every primitive has a value. */
    boolean isWhole(@Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            if (required[i] && values[i] == null) {
                return false;
            }
        }
        return true;
    }

    Object construct(@Nullable Object[] values) {
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new Unreadable(Reasons.thrownBy(e));
        }
    }
}
