package dev.jetlane.internals;

import static java.util.Objects.requireNonNull;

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
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives one SQL processor the columns of row after row. It parses a row once, for the columns that the query uses. */
final class JsonRowTarget implements QueryTarget {
    private final InternalSerializationService serialization;

    /** The fields that the query has asked for so far, and the place of each in {@link #texts}. */
    private final Map<String, Integer> places = new HashMap<>();

    private @Nullable String[] texts = {};
    private @Nullable Object row;
    private boolean parsed;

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
        parsed = false;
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
            texts = new String[places.size()];
            parsed = false;
        }
        if (row == null) {
            return null;
        }
        if (!parsed) {
            JsonFieldTexts.read(row, places, texts);
            parsed = true;
        }
        return texts[requireNonNull(places.get(field))];
    }
}
