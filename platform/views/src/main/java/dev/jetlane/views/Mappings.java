package dev.jetlane.views;

import com.hazelcast.sql.SqlResult;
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
    private static final String DECIMAL = "DECIMAL";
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
            Map.entry(BigDecimal.class, DECIMAL),
            Map.entry(BigInteger.class, DECIMAL),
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
        var columns = new LinkedHashMap<>(rowType.isRecord() ? declared(rowType) : sampled(id, rows));
        columns.keySet().removeIf(name -> !COLUMN.matcher(name).matches());
        if (!columns.containsValue(DECIMAL)) {
            map(id.name(), id, columns);
            return;
        }
        // Hazelcast reads a JSON number as a double, and would show 2.55 as 2.5499999... By way of text it stays 2.55.
        String selected = columns.entrySet().stream()
                .map(column -> (column.getValue().equals(DECIMAL) ? "CAST(%1$s AS DECIMAL) AS %1$s" : "%s")
                        .formatted(quoted(column.getKey())))
                .collect(Collectors.joining(", "));
        columns.replaceAll((name, type) -> type.equals(DECIMAL) ? "VARCHAR" : type);
        map(asText(id), id, columns);
        sql.executeUpdate("CREATE OR REPLACE VIEW %s AS SELECT %s FROM %s"
                .formatted(quoted(id.name()), selected, quoted(asText(id))));
    }

    private void map(String name, ViewId id, Map<String, String> columns) {
        String list = columns.entrySet().stream()
                .map(column -> quoted(column.getKey()) + " " + column.getValue())
                .collect(Collectors.joining(", "));
        sql.executeUpdate("CREATE OR REPLACE MAPPING %s EXTERNAL NAME %s (%s) TYPE IMap"
                        .formatted(quoted(name), quoted(id.mapName()), list.isEmpty() ? "__key VARCHAR" : list)
                + " OPTIONS ('keyFormat' = 'varchar', 'valueFormat' = '%s')"
                        .formatted(list.isEmpty() ? "json" : "json-flat"));
    }

    void hide(String name) {
        try (SqlResult views = sql.execute("SELECT 1 FROM information_schema.views WHERE table_name = ?", name)) {
            sql.executeUpdate(
                    "DROP %s IF EXISTS %s".formatted(views.iterator().hasNext() ? "VIEW" : "MAPPING", quoted(name)));
        }
    }

    void forget(ViewId id) {
        sampled.remove(id);
        sql.executeUpdate("DROP MAPPING IF EXISTS " + quoted(asText(id)));
    }

    private static String asText(ViewId id) {
        return id.mapName() + "$text";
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
                        String type = value.isNumber() ? DECIMAL : value.isBoolean() ? "BOOLEAN" : "VARCHAR";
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
