package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.serialization.Data;
import com.hazelcast.map.EntryProcessor;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import com.hazelcast.query.impl.QueryableEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows to put in a view's map. As an entry processor it puts each one, unless a newer row is there already. */
final class RowBatch implements EntryProcessor<String, Object, @Nullable Void>, DataSerializable {
    private static final long serialVersionUID = 1;

    private final transient Map<String, Row> rows = new HashMap<>();

    Map<String, Row> rows() {
        return rows;
    }

    @Override
    public @Nullable Void process(Map.Entry<String, @Nullable Object> entry) {
        Row row = requireNonNull(rows.get(entry.getKey()));
        Data present = ((QueryableEntry<?, ?>) entry).getValueData();
        if (present == null ? !row.isDeleted() : Row.of(present).stamp() < row.stamp()) {
            entry.setValue(row.isDeleted() ? null : row.toData());
        }
        return null;
    }

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        write(rows, out);
    }

    static void write(Map<String, Row> rows, ObjectDataOutput out) throws IOException {
        out.writeInt(rows.size());
        for (Map.Entry<String, Row> row : rows.entrySet()) {
            out.writeString(row.getKey());
            row.getValue().writeTo(out);
        }
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        read(rows, in);
    }

    static void read(Map<String, Row> rows, ObjectDataInput in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            rows.put(requireNonNull(in.readString()), Row.readFrom(in));
        }
    }
}
