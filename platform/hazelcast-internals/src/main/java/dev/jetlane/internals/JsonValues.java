package dev.jetlane.internals;

import com.hazelcast.internal.nio.Bits;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import com.hazelcast.query.impl.QueryableEntry;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts JSON in a map, and reads it there, with no copy and no detour through a string. */
public final class JsonValues {
    /** Where the text begins in Hazelcast's serialized form of JSON: after a partition hash, a type and a length. */
    public static final int HEADER = HeapData.DATA_OFFSET + Integer.BYTES;

    private JsonValues() {}

    /** Fills in the first {@link #HEADER} bytes, and returns what a map takes for the JSON after them. It shares the array. */
    public static Object wrap(byte[] headerAndJson) {
        Bits.writeIntB(headerAndJson, HeapData.TYPE_OFFSET, SerializationConstants.JAVASCRIPT_JSON_SERIALIZATION_TYPE);
        Bits.writeIntB(headerAndJson, HeapData.DATA_OFFSET, headerAndJson.length - HEADER);
        return new HeapData(headerAndJson);
    }

    /** The header and JSON of the entry that an entry processor was given. Do not change them. */
    public static byte @Nullable [] bytesOf(Map.Entry<?, ?> entry) {
        Data value = ((QueryableEntry<?, ?>) entry).getValueData();
        return value == null ? null : value.toByteArray();
    }
}
