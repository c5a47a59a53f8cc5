package dev.jetlane.engine.operator;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Tells which events several states may share. */
final class Immutables {
    private static final Set<Class<?>> VALUES = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigDecimal.class,
            BigInteger.class,
            UUID.class);

    private static final ClassValue<Boolean> KNOWN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return isImmutable(type, new HashSet<>());
        }
    };

    private Immutables() {}

    static boolean isImmutable(Object value) {
        return KNOWN.get(value.getClass());
    }

    private static boolean isImmutable(Class<?> type, Set<Class<?>> seen) {
        if (!type.isRecord()) {
            return type.isPrimitive()
                    || type.isEnum()
                    || VALUES.contains(type)
                    || (!type.isArray() && type.getPackageName().equals("java.time"));
        }
        return !seen.add(type)
                || Stream.of(type.getRecordComponents()).allMatch(field -> isImmutable(field.getType(), seen));
    }
}
