package dev.jetlane.binding.state;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two comparators were built alike. Every call of {@code Comparator.comparing} gives a new object of one
 * class, whose parts are closed to reflection but shown to an {@link ObjectOutputStream}. Nothing is ever deserialized.
 */
final class ComparatorSignature extends ObjectOutputStream {
    private final Object owner;
    private final List<Object> parts = new ArrayList<>();

    private ComparatorSignature(ByteArrayOutputStream bytes, Object owner) throws IOException {
        super(bytes);
        this.owner = owner;
        enableReplaceObject(true);
    }

    /** Equal for comparators of the same code and values. References to the owner and its fields count by name. */
    static List<Object> of(Comparator<?> comparator, Object owner) {
        var bytes = new ByteArrayOutputStream();
        try (var signature = new ComparatorSignature(bytes, owner)) {
            signature.writeObject(comparator);
            signature.flush();
            signature.parts.add(Base64.getEncoder().encodeToString(bytes.toByteArray()));
            return signature.parts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Object replaceObject(Object part) {
        if (part == owner) {
            return "this";
        }
        Class<?> type = part.getClass();
        if (part instanceof Enum<?> || part instanceof String || part instanceof Number) {
            return part;
        }
        for (Field field : StateField.declaredIn(owner.getClass())) {
            if (StateField.valueOf(field, owner) == part) {
                return "this." + field.getName();
            }
        }
        if (type.isArray() || StateField.isOfJdk(type)) {
            if (part instanceof Serializable) {
                return part;
            }
            parts.add(part);
            return "other";
        }
        parts.add(type);
        List<Field> captured = StateField.declaredIn(type);
        @Nullable Object[] values = new Object[captured.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = StateField.valueOf(captured.get(i), part);
        }
        return values;
    }
}
