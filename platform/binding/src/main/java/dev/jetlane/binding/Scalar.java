package dev.jetlane.binding;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** The field types that Jetlane reads itself, because people write them in several ways. */
enum Scalar {
    INT,
    LONG,
    DOUBLE,
    FLOAT,
    DECIMAL,
    TIME;

    /** An exponent can make a short text stand for a number that takes minutes to add or print. */
    private static final int MAX_SCALE = 1000;

    private static final Map<Class<?>, Scalar> BY_TYPE = Map.of(
            int.class, INT,
            Integer.class, INT,
            long.class, LONG,
            Long.class, LONG,
            double.class, DOUBLE,
            Double.class, DOUBLE,
            float.class, FLOAT,
            Float.class, FLOAT,
            BigDecimal.class, DECIMAL,
            Instant.class, TIME);

    static @Nullable Scalar of(Class<?> type) {
        return BY_TYPE.get(type);
    }

    /** Reads the parser's current value. Blank text is a missing value, as an empty cell of a spreadsheet is. */
    @Nullable
    Object read(JsonParser parser, Rules rules) {
        if (!parser.currentToken().isScalarValue()) {
            throw new Unreadable("A list or an object is not a " + (this == TIME ? "time" : "number"));
        }
        return read(parser.getString(), rules);
    }

    @Nullable
    Object read(String value, Rules rules) {
        String text = value.strip();
        return text.isEmpty() ? null : parse(text, rules);
    }

    private Object parse(String text, Rules rules) {
        try {
            return switch (this) {
                case INT -> decimal(text).intValueExact();
                case LONG -> decimal(text).longValueExact();
                case DOUBLE -> rules.fromUser() ? finite(decimal(text).doubleValue()) : Double.parseDouble(text);
                case FLOAT -> rules.fromUser() ? (float) finite(decimal(text).floatValue()) : Float.parseFloat(text);
                case DECIMAL -> decimal(text);
                case TIME -> Times.parse(text, rules.times());
            };
        } catch (NumberFormatException e) {
            throw new Unreadable("'%s' is not a number".formatted(Unreadable.shown(text)));
        } catch (ArithmeticException e) {
            throw new Unreadable("'%s' does not fit a field of type %s"
                    .formatted(Unreadable.shown(text), name().toLowerCase(Locale.ROOT)));
        }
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

    private static double finite(double number) {
        if (!Double.isFinite(number)) {
            throw new ArithmeticException();
        }
        return number;
    }
}
