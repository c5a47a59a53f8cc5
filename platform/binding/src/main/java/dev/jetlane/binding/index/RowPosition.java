package dev.jetlane.binding.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.refusal.Refused;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** A row's place in a query's order: by its values of some fields, and then by its key. */
public final class RowPosition implements Comparable<RowPosition> {
    private static final JsonMapper JSON = JsonMapper.shared();

    private final List<IndexedField> order;
    private final List<@Nullable String> texts;
    private final IndexKey values;
    private final String key;

    RowPosition(List<IndexedField> order, List<@Nullable String> texts, String key) {
        this.order = order;
        this.texts = texts;
        this.key = key;
        this.values = new IndexKey(parts().toArray());
    }

    /** Reads a {@link #cursor} of the same order. */
    static RowPosition parse(List<IndexedField> order, String cursor) {
        try {
            @Nullable String[] parts = JSON.readValue(Base64.getUrlDecoder().decode(cursor), String[].class);
            if (parts != null && parts.length == order.size() + 2 && mark(order).equals(parts[0])) {
                String key = parts[1];
                if (key != null) {
                    return new RowPosition(order, Arrays.asList(parts).subList(2, parts.length), key);
                }
            }
        } catch (IllegalArgumentException | JacksonException malformed) {
            // Refused below.
        }
        throw Refused.invalid(
                "'after' is not a cursor of this query; follow the Link header of the page before, or start again");
    }

    /** Asks for the rows that follow this one. */
    public String cursor() {
        var parts = new ArrayList<@Nullable String>(List.of(mark(order), key));
        parts.addAll(texts);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(JSON.writeValueAsBytes(parts));
    }

    private static String mark(List<IndexedField> order) {
        return Integer.toString(new RowIndex(order).id().hashCode(), Character.MAX_RADIX);
    }

    public String key() {
        return key;
    }

    List<@Nullable Object> parts() {
        var parts = new ArrayList<@Nullable Object>(order.size());
        for (int i = 0; i < order.size(); i++) {
            parts.add(order.get(i).type().read(texts.get(i)));
        }
        return parts;
    }

    @Override
    public int compareTo(RowPosition other) {
        int byValues = values.compareTo(other.values);
        return byValues != 0 ? byValues : Arrays.compare(sortable(key), sortable(other.key));
    }

    /** Hazelcast's index keeps rows of equal values in the order of their serialized keys. */
    private static byte[] sortable(String key) {
        byte[] text = key.getBytes(UTF_8);
        return ByteBuffer.allocate(Integer.BYTES + text.length)
                .putInt(text.length)
                .put(text)
                .array();
    }
}
