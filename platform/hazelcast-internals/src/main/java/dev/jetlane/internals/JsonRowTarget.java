package dev.jetlane.internals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.InternalSerializationService;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.query.impl.getters.Extractors;
import com.hazelcast.sql.impl.QueryException;
import com.hazelcast.sql.impl.extract.QueryExtractor;
import com.hazelcast.sql.impl.extract.QueryTarget;
import com.hazelcast.sql.impl.extract.QueryTargetDescriptor;
import com.hazelcast.sql.impl.type.QueryDataType;
import dev.jetlane.binding.index.FieldTexts;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives one SQL processor the columns of row after row. It parses a row once, for the columns that the query uses. */
final class JsonRowTarget implements QueryTarget {
    private final InternalSerializationService serialization;

    /** The fields that the query has asked for so far, and the place of each in {@link #texts}. */
    private final Map<String, Integer> places = new HashMap<>();

    private @Nullable FieldTexts texts;
    private @Nullable Object row;

    /** Travels in a query's plan. */
    static final class Descriptor implements QueryTargetDescriptor {
        @Override
        public QueryTarget create(InternalSerializationService serialization, Extractors extractors, boolean isKey) {
            return new JsonRowTarget(serialization);
        }

        @Override
        public void writeData(ObjectDataOutput out) {}

        @Override
        public void readData(ObjectDataInput in) {}

        /** A cached plan is kept only while its tables stay equal. */
        @Override
        public boolean equals(Object other) {
            return other instanceof Descriptor;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    private JsonRowTarget(InternalSerializationService serialization) {
        this.serialization = serialization;
    }

    @Override
    public void setTarget(@Nullable Object value, @Nullable Data data) {
        row = value == null ? data : value;
        texts = null;
    }

    @Override
    public QueryExtractor createExtractor(@Nullable String path, QueryDataType type) {
        if (path == null) {
            return () -> type.convert(serialization.toObject(row));
        }
        JsonColumn column = JsonColumn.at(path, type.getTypeFamily().getPublicType());
        return () -> {
            try {
                return column.valueOf(text(column.field()));
            } catch (IllegalArgumentException e) {
                throw QueryException.dataException(e.getMessage());
            }
        };
    }

    private @Nullable String text(String field) {
        if (!places.containsKey(field)) {
            places.put(field, places.size());
            texts = null;
        }
        if (row == null) {
            return null;
        }
        if (texts == null) {
            texts = read(row);
        }
        return texts.text(requireNonNull(places.get(field)));
    }

    private FieldTexts read(Object value) {
        if (value instanceof Data data && data.isJson()) {
            return FieldTexts.read(data.toByteArray(), JsonValues.HEADER, places.size(), places::get);
        }
        if (value instanceof HazelcastJsonValue json) {
            return FieldTexts.read(json.getValue().getBytes(UTF_8), 0, places.size(), places::get);
        }
        throw new IllegalArgumentException("The map holds a value that is not JSON");
    }
}
