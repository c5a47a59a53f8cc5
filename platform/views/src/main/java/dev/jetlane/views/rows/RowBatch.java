package dev.jetlane.views.rows;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import dev.jetlane.internals.JsonValues;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Rows by key, where an empty one stands for a deletion. */
final class RowBatch implements DataSerializable {
    static final Row DELETED = Row.afterHeader(new byte[JsonValues.HEADER]);

    final Map<String, Row> rows = new HashMap<>();

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        Row.write(rows, out);
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        Row.read(rows, in);
    }
}
