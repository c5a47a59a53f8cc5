package dev.jetlane.binding.index;

import dev.jetlane.binding.FieldNames;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiPredicate;

/** A top-level field of a row. One of the type {@link FieldType#ANY} is matched by name as events' fields are. */
public record IndexedField(String name, FieldType type) implements Serializable {
    /** Whether the names differ at most in letter case, spaces and punctuation. */
    public boolean isCalled(String other) {
        return name.equals(other) || FieldNames.isMatch(FieldNames.plain(name), FieldNames.plain(other));
    }

    /** The fields' texts in a row, in the fields' order. */
    static FieldTexts read(List<IndexedField> fields, byte[] json, int offset) {
        FieldTexts texts = read(fields, json, offset, (field, name) -> field.name.equals(name));
        for (int i = 0; i < fields.size(); i++) {
            if (texts.text(i) == null && fields.get(i).type == FieldType.ANY) {
                return texts.orElse(read(
                        fields, json, offset, (field, name) -> field.type == FieldType.ANY && field.isCalled(name)));
            }
        }
        return texts;
    }

    private static FieldTexts read(
            List<IndexedField> fields, byte[] json, int offset, BiPredicate<IndexedField, String> matches) {
        return FieldTexts.read(json, offset, fields.size(), name -> {
            for (int i = 0; i < fields.size(); i++) {
                if (matches.test(fields.get(i), name)) {
                    return i;
                }
            }
            return null;
        });
    }
}
