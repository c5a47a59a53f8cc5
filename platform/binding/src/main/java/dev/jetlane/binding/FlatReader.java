package dev.jetlane.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A short cut for the commonest case, a flat record in plain JSON, where setting up a general parser costs more than
 * the reading. Whatever it is not sure of goes to the general reader, which also words every refusal, so the two differ
 * in speed only.
 */
final class FlatReader<T> implements JsonReader<T> {
    private static final int MAX_NAMES = 256;
    private static final int MAX_NAME_LENGTH = 256;
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final Object UNSURE = new Object();

    private final Class<T> type;
    private final FlatRecord shape;
    private final Rules rules;
    private final JsonReader<T> general;

    /** The field names met so far, in the order met, which is nearly always the order in which they come again. */
    private volatile Name[] names = {};

    /** A field's name in quotes, and the component that it fills; -1 for none. */
    private record Name(
            byte[] quoted,
            int index,
            boolean isText,
            @Nullable Scalar scalar) {}

    private FlatReader(Class<T> type, FlatRecord shape, Rules rules, JsonReader<T> general) {
        this.type = type;
        this.shape = shape;
        this.rules = rules;
        this.general = general;
    }

    static <T> JsonReader<T> before(JsonReader<T> general, Class<T> type, JsonMapper mapper, Rules rules) {
        FlatRecord shape = FlatRecord.of(type, mapper, rules);
        return shape == null ? general : new FlatReader<>(type, shape, rules, general);
    }

    @Override
    public T read(byte[] json, int offset, int length) {
        @Nullable Object[] values = new Object[shape.types.length];
        return scan(new FlatScanner(json, offset, length), values) && shape.isWhole(values)
                ? type.cast(shape.construct(values))
                : general.read(json, offset, length);
    }

    private boolean scan(FlatScanner in, @Nullable Object[] values) {
        if (!in.take('{')) {
            return false;
        }
        Name[] known = names;
        int next = 0;
        // A bit for each component that a field has filled, even with null.
        long filled = 0;
        boolean hasNull = false;
        do {
            in.peek();
            Name name = null;
            for (int tried = 0; name == null && tried < known.length; tried++) {
                Name candidate = known[next];
                next = next + 1 == known.length ? 0 : next + 1;
                name = in.take(candidate.quoted()) ? candidate : null;
            }
            name = name == null ? learn(in) : name;
            if (name == null || !in.take(':')) {
                return false;
            }
            Object value = value(in, name);
            if (value == UNSURE) {
                return false;
            }
            int index = name.index();
            if (index >= 0) {
                // Components past the 64th share bits, and are told apart where they have values.
                if ((filled & 1L << index) != 0 && (values.length <= Long.SIZE || values[index] != null || hasNull)) {
                    return false;
                }
                filled |= 1L << index;
                hasNull |= value == null;
                values[index] = value;
            }
        } while (in.take(','));
        return filled != 0 && in.take('}') && in.isAtEnd();
    }

    private @Nullable Name learn(FlatScanner in) {
        Name[] known = names;
        if (known.length >= MAX_NAMES || !in.takeString() || in.text().length() > MAX_NAME_LENGTH) {
            return null;
        }
        FieldTable.Match match = shape.table.find(in.text());
        if (match.rival() != null) {
            return null;
        }
        int index = shape.componentOf(match);
        Class<?> field = index < 0 ? Void.class : shape.types[index];
        var name = new Name(
                ('"' + in.text() + '"').getBytes(UTF_8), index, field == String.class, Scalar.of(field, rules));
        Name[] more = Arrays.copyOf(known, known.length + 1);
        more[known.length] = name;
        names = more;
        return name;
    }

    private @Nullable Object value(FlatScanner in, Name name) {
        byte first = in.peek();
        if (first > '9') {
            return literal(in, name);
        }
        boolean quoted = first == '"';
        if (!(quoted ? in.takeString() : in.takeNumber())) {
            return UNSURE;
        }
        Scalar scalar = name.scalar();
        if (scalar != null) {
            return quoted ? parsed(in, scalar) : number(in, scalar);
        }
        if (name.index() < 0) {
            return null;
        }
        return name.isText() ? in.text() : UNSURE;
    }

    private static @Nullable Object literal(FlatScanner in, Name name) {
        if (in.take(NULL)) {
            return null;
        }
        boolean value = in.take(TRUE);
        return (value || in.take(FALSE)) && (name.index() < 0 || name.scalar() == Scalar.BOOLEAN) ? value : UNSURE;
    }

    private @Nullable Object number(FlatScanner in, Scalar scalar) {
        if (scalar == Scalar.DOUBLE) {
            return in.asDouble();
        }
        if (scalar == Scalar.DECIMAL) {
            return in.asDecimal();
        }
        if (in.isLong()) {
            long whole = in.asLong();
            if (scalar == Scalar.LONG) {
                return whole;
            }
            if (scalar == Scalar.INT && whole == (int) whole) {
                return (int) whole;
            }
            if (scalar == Scalar.TIME && Times.isMillis(whole, rules.times())) {
                return Instant.ofEpochMilli(whole);
            }
        }
        return parsed(in, scalar);
    }

    private @Nullable Object parsed(FlatScanner in, Scalar scalar) {
        try {
            return scalar.read(in.text(), rules);
        } catch (Unreadable e) {
            return UNSURE;
        }
    }
}
