package dev.jetlane.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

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

    private FlatReader(Class<T> type, Rules rules, JsonReader<T> general) {
        this.type = type;
        this.shape = new FlatRecord(type);
        this.rules = rules;
        this.general = general;
    }

    static <T> JsonReader<T> before(JsonReader<T> general, Class<T> type, Rules rules) {
        boolean flat = type.isRecord()
                && Arrays.stream(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .allMatch(field -> field == String.class
                                || field == boolean.class
                                || field == Boolean.class
                                || Scalar.of(field) != null);
        return flat ? new FlatReader<>(type, rules, general) : general;
    }

    @Override
    public T read(byte[] json, int offset, int length) {
        @Nullable Object[] values = new Object[shape.components.length];
        return scan(new FlatScanner(json, offset, length), values)
                ? type.cast(shape.construct(values))
                : general.read(json, offset, length);
    }

    private boolean scan(FlatScanner in, @Nullable Object[] values) {
        if (!in.take('{')) {
            return false;
        }
        Name[] known = names;
        int next = 0;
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
            if (value == UNSURE || (name.index() >= 0 && values[name.index()] != null)) {
                return false;
            }
            if (name.index() >= 0) {
                values[name.index()] = value;
            }
        } while (in.take(','));
        return in.take('}') && in.isAtEnd();
    }

    private @Nullable Name learn(FlatScanner in) {
        Name[] known = names;
        if (known.length >= MAX_NAMES || !in.takeString() || in.text().length() > MAX_NAME_LENGTH) {
            return null;
        }
        int index = shape.indexOf(in.text());
        Class<?> field = index < 0 ? Void.class : shape.components[index].getType();
        var name = new Name(('"' + in.text() + '"').getBytes(UTF_8), index, field == String.class, Scalar.of(field));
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
        return (value || in.take(FALSE)) && name.scalar() == null && !name.isText() ? value : UNSURE;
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
