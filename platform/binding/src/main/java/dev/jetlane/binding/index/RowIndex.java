package dev.jetlane.binding.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.RowFields;
import dev.jetlane.refusal.Refused;
import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An index of a view, which orders its rows by these fields in turn. */
public record RowIndex(List<IndexedField> fields) implements Serializable {
    public static final int MAX_FIELDS = 8;
    public static final int MAX_PER_VIEW = 16;

    private static final int MAX_NAME = 128;
    private static final String MARK = "json:";

    /**
     * Finds each index's fields in a row type.
     *
     * @throws Refused for a field that the rows cannot have, or that holds a list or an object
     */
    public static List<RowIndex> allOf(String view, Class<?> rowType, List<List<String>> indexes) {
        if (indexes.size() > MAX_PER_VIEW) {
            throw Refused.invalid("The view '%s' has %d indexes; the limit is %d", view, indexes.size(), MAX_PER_VIEW);
        }
        return indexes.stream()
                .map(names -> of(view, new Binding().fieldsOf(rowType), names))
                .distinct()
                .toList();
    }

    private static RowIndex of(String view, RowFields row, List<String> names) {
        if (names.isEmpty() || names.size() > MAX_FIELDS) {
            throw Refused.invalid("An index of '%s' has %d fields; use 1 to %d", view, names.size(), MAX_FIELDS);
        }
        var fields = new ArrayList<IndexedField>();
        for (String name : names) {
            if (name.isBlank() || name.length() > MAX_NAME) {
                throw Refused.invalid(
                        "An index of '%s' names the field '%s'; use 1 to %d characters", view, name, MAX_NAME);
            }
            IndexedField field = find(view, row, name);
            if (fields.stream().anyMatch(earlier -> earlier.isCalled(field.name()))) {
                throw Refused.invalid("An index of '%s' names the field '%s' twice", view, name);
            }
            fields.add(field);
        }
        return new RowIndex(List.copyOf(fields));
    }

    private static IndexedField find(String view, RowFields row, String name) {
        List<IndexedField> known = row.types().entrySet().stream()
                .map(field -> new IndexedField(field.getKey(), FieldType.of(field.getValue())))
                .toList();
        return named(known, name)
                .or(() -> row.complete() ? Optional.empty() : Optional.of(new IndexedField(name, FieldType.ANY)))
                .orElseThrow(() -> Refused.invalid(
                        "The view '%s' cannot be indexed by '%s'; use a top-level field that is no list or object: %s",
                        view, name, row.types().keySet()));
    }

    /** The field of exactly this name, or else the first of a like one. */
    static Optional<IndexedField> named(List<IndexedField> fields, String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .or(() -> fields.stream().filter(field -> field.isCalled(name)).findFirst());
    }

    /** The index that {@link #id} came from, or none for any other text. */
    public static Optional<RowIndex> withId(String id) {
        if (!id.startsWith(MARK)) {
            return Optional.empty();
        }
        return Optional.of(new RowIndex(Stream.of(id.substring(MARK.length()).split(","))
                .map(field -> field.split("=", 2))
                .map(sides -> new IndexedField(URLDecoder.decode(sides[0], UTF_8), FieldType.valueOf(sides[1])))
                .toList()));
    }

    /** Says all about the index, so a member that is told only this can keep it. */
    public String id() {
        return fields.stream()
                .map(field -> URLEncoder.encode(field.name(), UTF_8) + "=" + field.type())
                .collect(Collectors.joining(",", MARK, ""));
    }

    /** For the JSON from the offset to the array's end. */
    public IndexKey keyOf(byte[] json, int offset) {
        FieldTexts texts = IndexedField.read(fields, json, offset);
        @Nullable Object[] parts = new Object[fields.size()];
        Arrays.setAll(parts, i -> fields.get(i).type().read(texts.text(i)));
        return new IndexKey(parts);
    }

    public List<String> names() {
        return fields.stream().map(IndexedField::name).toList();
    }

    @Override
    public String toString() {
        return "(" + String.join(", ", names()) + ")";
    }
}
