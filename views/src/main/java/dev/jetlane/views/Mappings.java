package dev.jetlane.views;

import com.hazelcast.sql.SqlService;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Makes a view's rows browsable by column in Hazelcast SQL. Lists and nested objects get no column. */
final class Mappings {
    private static final int SAMPLE = 200;
    private static final Pattern COLUMN = Pattern.compile("(?!this$|__key$)[\\p{L}\\p{N}_ -]+");
    private static final Map<Class<?>, String> TYPES = Map.ofEntries(
            Map.entry(String.class, "VARCHAR"),
            Map.entry(Character.class, "VARCHAR"),
            Map.entry(UUID.class, "VARCHAR"),
            Map.entry(Duration.class, "VARCHAR"),
            Map.entry(Boolean.class, "BOOLEAN"),
            Map.entry(Byte.class, "TINYINT"),
            Map.entry(Short.class, "SMALLINT"),
            Map.entry(Integer.class, "INTEGER"),
            Map.entry(Long.class, "BIGINT"),
            Map.entry(Float.class, "REAL"),
            Map.entry(Double.class, "DOUBLE"),
            Map.entry(BigDecimal.class, "DECIMAL"),
            Map.entry(BigInteger.class, "DECIMAL"),
            Map.entry(LocalDate.class, "DATE"),
            Map.entry(LocalTime.class, "TIME"),
            Map.entry(LocalDateTime.class, "TIMESTAMP"),
            Map.entry(Instant.class, "TIMESTAMP WITH TIME ZONE"),
            Map.entry(OffsetDateTime.class, "TIMESTAMP WITH TIME ZONE"));

    private final SqlService sql;
    private final JsonReader<JsonNode> trees = new Binding().rows(JsonNode.class);

    /** The columns sampled so far for each view. They only ever widen, so a query that worked keeps working. */
    private final Map<ViewId, Map<String, String>> sampled = new ConcurrentHashMap<>();

    Mappings(SqlService sql) {
        this.sql = sql;
    }

    void expose(ViewId id, Class<?> rowType, Rows rows) {
        Map<String, String> columns = rowType.isRecord() ? declared(rowType) : sampled(id, rows);
        String list = columns.entrySet().stream()
                .filter(column -> COLUMN.matcher(column.getKey()).matches())
                .map(column -> quoted(column.getKey()) + " " + column.getValue())
                .collect(Collectors.joining(", "));
        sql.executeUpdate("CREATE OR REPLACE MAPPING %s EXTERNAL NAME %s (%s) TYPE IMap"
                        .formatted(quoted(id.name()), quoted(id.mapName()), list.isEmpty() ? "__key VARCHAR" : list)
                + " OPTIONS ('keyFormat' = 'varchar', 'valueFormat' = '%s')"
                        .formatted(list.isEmpty() ? "json" : "json-flat"));
    }

    void hide(String name) {
        sql.executeUpdate("DROP MAPPING IF EXISTS " + quoted(name));
    }

    void forget(ViewId id) {
        sampled.remove(id);
    }

    private static Map<String, String> declared(Class<?> record) {
        var columns = new LinkedHashMap<String, String>();
        for (RecordComponent component : record.getRecordComponents()) {
            Class<?> type = MethodType.methodType(component.getType()).wrap().returnType();
            String column = type.isEnum() ? "VARCHAR" : TYPES.get(type);
            if (column != null) {
                columns.put(component.getName(), column);
            }
        }
        return columns;
    }

    private Map<String, String> sampled(ViewId id, Rows rows) {
        var columns = new LinkedHashMap<>(sampled.getOrDefault(id, Map.of()));
        if (rows.isWhole()) {
            for (Map.Entry<String, Row> row : rows.page(null, SAMPLE, null).rows()) {
                row.getValue().read(trees).forEachEntry((name, value) -> {
                    if (value.isValueNode() && !value.isNull()) {
                        String type = value.isNumber() ? "DECIMAL" : value.isBoolean() ? "BOOLEAN" : "VARCHAR";
                        columns.merge(name, type, (known, seen) -> known.equals(seen) ? known : "VARCHAR");
                    }
                });
            }
        }
        sampled.put(id, columns);
        return columns;
    }

    private static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
