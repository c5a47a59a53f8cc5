package dev.jetlane.binding;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** The field types that Jetlane reads itself, because people write them in several ways and Jackson would guess. */
enum Scalar {
    BOOLEAN(Boolean.class),
    CHAR(Character.class),
    BYTE(Byte.class),
    SHORT(Short.class),
    INT(Integer.class),
    LONG(Long.class),
    BIG_INTEGER(BigInteger.class),
    DOUBLE(Double.class),
    FLOAT(Float.class),
    DECIMAL(BigDecimal.class),
    TIME(Instant.class),
    OFFSET_TIME(OffsetDateTime.class),
    ZONED_TIME(ZonedDateTime.class),
    LOCAL_TIME(LocalDateTime.class),
    DATE(LocalDate.class),
    OLD_DATE(Date.class),
    DURATION(Duration.class);

    /** An exponent can make a short text stand for a number that takes minutes to add or print. */
    private static final int MAX_SCALE = 1000;

    private static final Map<Class<?>, Scalar> BY_TYPE =
            Stream.of(values()).collect(Collectors.toMap(scalar -> scalar.type, scalar -> scalar));

    private final Class<?> type;

    Scalar(Class<?> type) {
        this.type = type;
    }

    /** Rows were written by Jackson, so it reads their times too, apart from instants that another class has as numbers. */
    static @Nullable Scalar of(Class<?> type, Rules rules) {
        Scalar scalar = BY_TYPE.get(MethodType.methodType(type).wrap().returnType());
        return scalar == null || (!rules.fromUser() && scalar.compareTo(TIME) > 0) ? null : scalar;
    }

    boolean isTime() {
        return compareTo(TIME) >= 0;
    }

    /** Reads the parser's current value. Blank text is a missing value, as an empty cell of a spreadsheet is. */
    @Nullable
    Object read(JsonParser parser, Rules rules) {
        if (!parser.currentToken().isScalarValue()) {
            throw new Unreadable("A list or an object is not a "
                    + (isTime() ? "time" : compareTo(CHAR) > 0 ? "number" : typeName()));
        }
        return read(parser.getString(), rules);
    }

    @Nullable
    Object read(String value, Rules rules) {
        String text = this == CHAR ? value : value.strip();
        return text.isEmpty() ? null : parse(text, rules);
    }

    Object parse(String text, Rules rules) {
        try {
            return switch (this) {
                case BOOLEAN -> truth(text);
                case CHAR -> letter(text);
                case BYTE -> decimal(text).byteValueExact();
                case SHORT -> decimal(text).shortValueExact();
                case INT -> decimal(text).intValueExact();
                case LONG -> decimal(text).longValueExact();
                case BIG_INTEGER -> decimal(text).toBigIntegerExact();
                case DOUBLE ->
                    rules.fromUser() ? inRange(decimal(text), Double.parseDouble(text)) : Double.parseDouble(text);
                case FLOAT ->
                    rules.fromUser() ? (float) inRange(decimal(text), Float.parseFloat(text)) : Float.parseFloat(text);
                case DECIMAL -> decimal(text);
                case TIME -> Times.parse(text, rules.times());
                case OFFSET_TIME -> Times.zoned(text, rules.times()).toOffsetDateTime();
                case ZONED_TIME -> Times.zoned(text, rules.times());
                case LOCAL_TIME -> Times.local(text);
                case DATE -> Times.date(text);
                case OLD_DATE -> oldDate(Times.parse(text, rules.times()));
                case DURATION -> Times.duration(text);
            };
        } catch (NumberFormatException e) {
            throw new Unreadable("'%s' is not a number".formatted(Unreadable.shown(text)));
        } catch (ArithmeticException e) {
            throw new Unreadable("'%s' does not fit a field of type %s".formatted(Unreadable.shown(text), typeName()));
        }
    }

    private String typeName() {
        return MethodType.methodType(type).unwrap().returnType().getSimpleName();
    }

    static BigDecimal decimal(String text) {
        if (text.length() > MAX_SCALE) {
            throw new ArithmeticException();
        }
        var number = new BigDecimal(text);
        if (number.scale() > MAX_SCALE || number.scale() < -MAX_SCALE) {
            throw new ArithmeticException();
        }
        return number;
    }

    private static double inRange(BigDecimal exact, double nearest) {
        if (!Double.isFinite(nearest) || (nearest == 0 && exact.signum() != 0)) {
            throw new ArithmeticException();
        }
        return nearest;
    }

    private static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new Unreadable("'%s' is neither true nor false".formatted(Unreadable.shown(text)));
        };
    }

    private static char letter(String text) {
        if (text.length() > 1) {
            throw new ArithmeticException();
        }
        return text.charAt(0);
    }

    private static Date oldDate(Instant time) {
        if (time.getNano() % 1_000_000 != 0 || Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / 1000) {
            throw new ArithmeticException();
        }
        return Date.from(time);
    }
}
