package dev.jetlane.views.rows;

import static java.util.Objects.requireNonNull;

import com.hazelcast.aggregation.Aggregator;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds, on the members, the first matching rows after a key, up to a count and a size. */
final class FirstRows implements Aggregator<Map.Entry<String, HazelcastJsonValue>, FirstRows>, DataSerializable {
    static final int MAX_BYTES = 4 << 20;

    private static final long serialVersionUID = 1;

    private final transient NavigableMap<String, Row> rows = new TreeMap<>();
    private String after;
    private int limit;
    private String search;
    private long bytes;

    /** The least matching key that was left out. Nothing from it on may be taken, or the page would have a hole. */
    private @Nullable String cut;

    FirstRows() {
        this("", 0, "");
    }

    FirstRows(String after, int limit, String search) {
        this.after = after;
        this.limit = limit;
        this.search = search.toLowerCase(Locale.ROOT);
    }

    @Override
    public void accumulate(Map.Entry<String, HazelcastJsonValue> entry) {
        String key = entry.getKey();
        if (key.compareTo(after) > 0
                && isBeforeCut(key)
                && (matches(key) || matches(entry.getValue().getValue()))) {
            take(key, Row.of(entry.getValue()));
        }
    }

    private boolean matches(String text) {
        return search.isEmpty() || text.toLowerCase(Locale.ROOT).contains(search);
    }

    private boolean isBeforeCut(String key) {
        return cut == null || key.compareTo(cut) < 0;
    }

    private void take(String key, Row row) {
        rows.put(key, row);
        bytes += row.length();
        while (rows.size() > limit || bytes > MAX_BYTES) {
            cutAt(rows.lastKey());
        }
    }

    private void cutAt(String key) {
        cut = key;
        while (!rows.isEmpty() && !isBeforeCut(rows.lastKey())) {
            bytes -= requireNonNull(rows.pollLastEntry()).getValue().length();
        }
    }

    @Override
    @SuppressWarnings("rawtypes") // Hazelcast declares the parameter so.
    public void combine(Aggregator aggregator) {
        var other = (FirstRows) aggregator;
        if (other.cut != null && isBeforeCut(other.cut)) {
            cutAt(other.cut);
        }
        other.rows.forEach((key, row) -> {
            if (isBeforeCut(key)) {
                take(key, row);
            }
        });
    }

    @Override
    public FirstRows aggregate() {
        return this;
    }

    NavigableMap<String, Row> rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    boolean hasMore() {
        return cut != null;
    }

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        out.writeString(after);
        out.writeInt(limit);
        out.writeString(search);
        out.writeString(cut);
        out.writeLong(bytes);
        Row.write(rows, out);
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        after = requireNonNull(in.readString());
        limit = in.readInt();
        search = requireNonNull(in.readString());
        cut = in.readString();
        bytes = in.readLong();
        Row.read(rows, in);
    }
}
