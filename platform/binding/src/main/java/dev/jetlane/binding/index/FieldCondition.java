package dev.jetlane.binding.index;

import static java.util.Objects.requireNonNull;

import dev.jetlane.binding.index.IndexKey.Bound;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a query asks of one field: the values from {@code min} to {@code max}. An open end stops at the other end's kind. */
final class FieldCondition {
    private final IndexedField field;
    private @Nullable Object min;
    private @Nullable Object max;
    private @Nullable String equal;

    private FieldCondition(IndexedField field) {
        this.field = field;
    }

    /** Those of a query, by field. */
    static Map<IndexedField, FieldCondition> of(RowQuery query) {
        var conditions = new LinkedHashMap<IndexedField, FieldCondition>();
        query.parameters().forEach((parameter, text) -> {
            if (!parameter.equals(RowQuery.SORT)) {
                String name = RowQuery.fieldOf(parameter);
                conditions
                        .computeIfAbsent(query.field(name), FieldCondition::new)
                        .add(parameter.substring(name.length()), text);
            }
        });
        return conditions;
    }

    private void add(String suffix, String text) {
        Object value = field.type().given(field.name(), text);
        if (!suffix.equals(".max") && (min == null || IndexKey.compare(value, min) > 0)) {
            min = value;
        }
        if (!suffix.equals(".min") && (max == null || IndexKey.compare(value, max) < 0)) {
            max = value;
        }
        if (suffix.isEmpty() || suffix.equals(".eq")) {
            equal = text;
        }
    }

    Object least() {
        return min != null ? min : Bound.below(requireNonNull(max));
    }

    Object greatest() {
        return max != null ? max : Bound.above(requireNonNull(min));
    }

    boolean isOneValue() {
        return IndexKey.compare(least(), greatest()) == 0;
    }

    boolean holds(@Nullable String text, boolean quoted) {
        Object value = field.type().read(text);
        // The codes "1.10" and "1.1" sort as one number, but they are two texts.
        boolean misspelled = equal != null && quoted && value instanceof BigDecimal && !equal.equals(text);
        return !misspelled && IndexKey.compare(least(), value) <= 0 && IndexKey.compare(value, greatest()) <= 0;
    }
}
