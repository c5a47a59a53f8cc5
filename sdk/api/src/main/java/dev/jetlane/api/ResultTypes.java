package dev.jetlane.api;

import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;

/** Compares a window's results with a view's rows, which the compiler cannot: {@code Results} has no type parameter. */
final class ResultTypes {
    private ResultTypes() {}

    static void requireRows(String window, Functions.Finish<?, ?> result, View<?> view) {
        Class<?> made = typeOf(result);
        if (!view.rowType().isAssignableFrom(made) && !made.isAssignableFrom(view.rowType())) {
            throw new IllegalArgumentException(
                    "Window '%s' makes a %s, but a row of '%s' is a %s; have the last function of fold return that"
                            .formatted(
                                    window,
                                    made.getName(),
                                    view.name(),
                                    view.rowType().getName()));
        }
    }

    /** Only a lambda or a method reference tells. */
    private static Class<?> typeOf(Functions.Finish<?, ?> result) {
        try {
            Method replace = result.getClass().getDeclaredMethod("writeReplace");
            return replace.trySetAccessible() && replace.invoke(result) instanceof SerializedLambda lambda
                    ? MethodType.fromMethodDescriptorString(
                                    lambda.getInstantiatedMethodType(),
                                    result.getClass().getClassLoader())
                            .returnType()
                    : Object.class;
        } catch (ReflectiveOperationException notALambda) {
            return Object.class;
        }
    }
}
