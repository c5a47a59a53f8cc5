package dev.jetlane.cluster.jars;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.spec.ViewSpec;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Digests a declaration: its values, whatever its lambdas captured, and through {@link ReachedCode} the code that it can
 * run. Two jars that declare a thing alike give the same digest, whatever else they hold. Resources, and code that is
 * reached only by reflection, are not seen.
 */
final class Fingerprint {
    private static final int MAX_DEPTH = 200;

    private final JarLoader loader;
    private final ReachedCode code;
    private final List<String> applications;
    private final IdentityHashMap<Object, String> described = new IdentityHashMap<>();
    private int depth;

    private Fingerprint(JarLoader loader, List<String> applications) {
        this.applications = applications;
        this.loader = loader;
        this.code = new ReachedCode(loader);
    }

    static String of(Object declaration, JarLoader loader, List<String> applications) {
        var fingerprint = new Fingerprint(loader, applications);
        Object content = declaration instanceof ViewSpec<?> view ? view.withoutIndexes() : declaration;
        return digest(fingerprint.describe(content) + fingerprint.code.digest());
    }

    private String describe(@Nullable Object value) {
        if (value == null || depth > MAX_DEPTH) {
            return "-";
        }
        String known = described.putIfAbsent(value, "cycle");
        if (known != null) {
            return known;
        }
        depth++;
        try {
            String digest = digest(parts(value));
            described.put(value, digest);
            return digest;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot look into " + value.getClass(), e);
        } finally {
            depth--;
        }
    }

    private String parts(Object value) throws ReflectiveOperationException {
        Class<?> type = value.getClass();
        if (value instanceof Class<?> named) {
            return code.type(named);
        } else if (value instanceof Enum<?> constant) {
            return code.type(constant.getDeclaringClass()) + constant.name();
        } else if (type.isSynthetic()) {
            return lambda(value);
        } else if (type.getClassLoader() == loader || type.getPackageName().startsWith("dev.jetlane.api")) {
            return code.type(type) + fields(value);
        } else if (value instanceof Map<?, ?> map) {
            return each(map.entrySet().stream()).sorted().toList().toString();
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return describe(entry.getKey()) + describe(entry.getValue());
        } else if (value instanceof Set<?> set) {
            return each(set.stream()).sorted().toList().toString();
        } else if (value instanceof Collection<?> list) {
            return each(list.stream()).toList().toString();
        } else if (value instanceof Optional<?> optional) {
            return describe(optional.orElse(null));
        } else if (type.isArray()) {
            return each(IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)))
                    .toList()
                    .toString();
        }
        return foreign(value);
    }

    /** An object of the JDK counts by its text where that shows a value, and not an identity. */
    private static String foreign(Object value) {
        String text = value.toString();
        return text.contains("@" + Integer.toHexString(value.hashCode())) ? "opaque" : value.getClass() + text;
    }

    private Stream<String> each(Stream<?> values) {
        return values.map(this::describe);
    }

    private String lambda(Object lambda) throws ReflectiveOperationException {
        if (!(lambda instanceof Serializable) || lambda.getClass().getModule().isNamed()) {
            // Nothing says which code is this one's, so all that the applications do while declaring counts.
            return applications.stream().map(code::declareOf).collect(Collectors.joining()) + fields(lambda);
        }
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        var form = (SerializedLambda) replace.invoke(lambda);
        return code.method(form.getImplClass(), form.getImplMethodName(), form.getImplMethodSignature())
                + fields(lambda);
    }

    private String fields(Object value) throws IllegalAccessException {
        var text = new StringBuilder();
        for (Class<?> type = value.getClass(); !type.getModule().isNamed(); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    text.append(field.getName()).append(describe(field.get(value)));
                }
            }
        }
        return text.toString();
    }

    private static String digest(String text) {
        return HexFormat.of().formatHex(JarContents.sha256().digest(text.getBytes(UTF_8)));
    }
}
