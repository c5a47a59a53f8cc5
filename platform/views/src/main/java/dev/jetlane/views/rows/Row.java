package dev.jetlane.views.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.internals.JsonValues;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** A row's JSON, in place in a larger array. */
public record Row(byte[] bytes, int offset, int length) {
    public static Row of(HazelcastJsonValue value) {
        byte[] json = value.getValue().getBytes(UTF_8);
        return new Row(json, 0, json.length);
    }

    /** Shares an array that has room for the map's header before its JSON. */
    static Row afterHeader(byte[] bytes) {
        return new Row(bytes, JsonValues.HEADER, bytes.length - JsonValues.HEADER);
    }

    public <T> T read(JsonReader<T> reader) {
        return reader.read(bytes, offset, length);
    }

    public byte[] json() {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    static void write(Map<String, Row> rows, ObjectDataOutput out) throws IOException {
        out.writeInt(rows.size());
        for (Map.Entry<String, Row> row : rows.entrySet()) {
            out.writeString(row.getKey());
            out.writeInt(row.getValue().length);
            out.write(row.getValue().bytes, row.getValue().offset, row.getValue().length);
        }
    }

    static void read(Map<String, Row> rows, ObjectDataInput in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            String key = requireNonNull(in.readString());
            Row row = afterHeader(new byte[JsonValues.HEADER + in.readInt()]);
            in.readFully(row.bytes, row.offset, row.length);
            rows.put(key, row);
        }
    }
}
