package dev.jetlane.sql;

import static com.hazelcast.sql.SqlColumnType.BIGINT;
import static com.hazelcast.sql.SqlColumnType.BOOLEAN;
import static com.hazelcast.sql.SqlColumnType.DATE;
import static com.hazelcast.sql.SqlColumnType.DECIMAL;
import static com.hazelcast.sql.SqlColumnType.DOUBLE;
import static com.hazelcast.sql.SqlColumnType.INTEGER;
import static com.hazelcast.sql.SqlColumnType.REAL;
import static com.hazelcast.sql.SqlColumnType.SMALLINT;
import static com.hazelcast.sql.SqlColumnType.TIME;
import static com.hazelcast.sql.SqlColumnType.TIMESTAMP;
import static com.hazelcast.sql.SqlColumnType.TIMESTAMP_WITH_TIME_ZONE;
import static com.hazelcast.sql.SqlColumnType.TINYINT;
import static com.hazelcast.sql.SqlColumnType.VARCHAR;

import com.hazelcast.sql.SqlColumnType;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.RowFields;
import dev.jetlane.binding.plain.PlainView;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The SQL columns of a row type: by its fields' types where those settle the JSON, and otherwise by some rows. */
final class Columns {
    /** What SQL takes as a quoted name, apart from the two that Hazelcast keeps for an entry's key and value. */
    private static final Pattern NAME =
            Pattern.compile("(?!(this|__key)\\z)[^\\p{Cc}\\p{Cs}\\x{10000}-\\x{10FFFF}]{1,128}");

    private static final Map<Class<?>, SqlColumnType> TYPES = Map.ofEntries(
            Map.entry(String.class, VARCHAR),
            Map.entry(Character.class, VARCHAR),
            Map.entry(UUID.class, VARCHAR),
            Map.entry(Duration.class, VARCHAR),
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(Byte.class, TINYINT),
            Map.entry(Short.class, SMALLINT),
            Map.entry(Integer.class, INTEGER),
            Map.entry(Long.class, BIGINT),
            Map.entry(Float.class, REAL),
            Map.entry(Double.class, DOUBLE),
            Map.entry(BigDecimal.class, DECIMAL),
            Map.entry(BigInteger.class, DECIMAL),
            Map.entry(LocalDate.class, DATE),
            Map.entry(LocalTime.class, TIME),
            Map.entry(LocalDateTime.class, TIMESTAMP),
            Map.entry(Instant.class, TIMESTAMP_WITH_TIME_ZONE),
            Map.entry(OffsetDateTime.class, TIMESTAMP_WITH_TIME_ZONE),
            Map.entry(ZonedDateTime.class, TIMESTAMP_WITH_TIME_ZONE));

    private static final JsonReader<JsonNode> TREES = new Binding().rows(JsonNode.class);

    /** Each field that the type names, in order; null where only a row can tell. */
    private final Map<String, @Nullable SqlColumnType> declared = new LinkedHashMap<>();

    private final boolean sampled;

    Columns(Class<?> rowType) {
        RowFields fields = new Binding().fieldsOf(rowType);
        fields.types().forEach((name, type) -> declared.put(name, type.isEnum() ? VARCHAR : TYPES.get(type)));
        sampled = !fields.complete() || declared.containsValue(null);
    }

    boolean isSampled() {
        return sampled;
    }

    /** The declared columns, those found before, and those of the sample, up to the limit on an event's fields. */
    Map<String, SqlColumnType> with(Map<String, SqlColumnType> before, Supplier<List<byte[]>> sample) {
        var found = new LinkedHashMap<String, @Nullable SqlColumnType>(declared);
        if (sampled) {
            before.forEach(found::putIfAbsent);
            List<JsonNode> rows = sample.get().stream().map(TREES::read).toList();
            rows.forEach(row -> row.forEachEntry((name, value) -> {
                if (value.isValueNode() && (found.size() < PlainView.MAX_FIELDS || found.containsKey(name))) {
                    widen(found, name, value);
                }
            }));
            // A field that is a list or an object in some rows only is shown there as JSON.
            rows.forEach(row -> row.forEachEntry((name, value) -> {
                if (value.isContainer() && found.get(name) != null) {
                    widen(found, name, value);
                }
            }));
        }
        var columns = new LinkedHashMap<String, SqlColumnType>();
        found.forEach((name, type) -> {
            if (type != null && NAME.matcher(name).matches()) {
                columns.put(name, type);
            }
        });
        return columns;
    }

    private void widen(Map<String, @Nullable SqlColumnType> found, String name, JsonNode value) {
        if (!value.isNull() && declared.get(name) == null) {
            SqlColumnType seen = value.isNumber() ? DECIMAL : value.isBoolean() ? BOOLEAN : VARCHAR;
            found.merge(name, seen, (known, other) -> known == other ? known : VARCHAR);
        }
    }
}
