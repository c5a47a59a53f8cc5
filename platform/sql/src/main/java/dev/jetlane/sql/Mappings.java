package dev.jetlane.sql;

import com.hazelcast.sql.SqlColumnType;
import com.hazelcast.sql.SqlResult;
import com.hazelcast.sql.SqlService;
import dev.jetlane.internals.JsonRowsConnector;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Makes a map of JSON rows a table of Hazelcast SQL. Lists and nested objects get no column. Thread-safe.
 *
 * <p>Columns of text, truth values, whole numbers and doubles are the map's attributes of the same names, so an index
 * on one serves SQL. Hazelcast's indexes and joins would round a decimal, so a table that has one is an SQL view, which
 * casts it from a mapping.
 */
public final class Mappings {
    /** How many rows a sample should hold. */
    public static final int SAMPLE_ROWS = 200;

    private final SqlService sql;

    /** The columns so far of each map. They only ever widen, so a query that worked keeps working. */
    private final Map<String, Map<String, SqlColumnType>> known = new ConcurrentHashMap<>();

    public Mappings(SqlService sql) {
        this.sql = sql;
    }

    /** Whether the type leaves some columns to be found in the rows, so that {@link #expose} is due now and then. */
    public static boolean isSampled(Class<?> rowType) {
        return new Columns(rowType).isSampled();
    }

    /**
     * Points the name at the map.
     *
     * @param sample gives some rows as JSON, or none while they cannot be read; asked only where {@link #isSampled}
     */
    public void expose(String name, String mapName, Class<?> rowType, Supplier<List<byte[]>> sample) {
        Map<String, SqlColumnType> columns = new Columns(rowType).with(known.getOrDefault(mapName, Map.of()), sample);
        known.put(mapName, columns);
        var mapped = new StringJoiner(", ");
        var selected = new StringJoiner(", ");
        boolean direct = true;
        for (Map.Entry<String, SqlColumnType> column : columns.entrySet()) {
            String field = quoted(column.getKey());
            String type = column.getValue().name().replace('_', ' ');
            boolean decimal = column.getValue() == SqlColumnType.DECIMAL;
            if (decimal || !JsonRowsConnector.isAttribute(column.getKey())) {
                direct = false;
                mapped.add(field + (decimal ? " OBJECT" : " VARCHAR"));
                selected.add("CAST(%s AS %s) AS %s".formatted(decimal ? field : field + " || ''", type, field));
            } else {
                mapped.add(field + " " + type);
                selected.add(field);
            }
        }
        map(direct ? name : uncast(mapName), mapName, mapped.toString());
        if (!direct) {
            sql.executeUpdate("CREATE OR REPLACE VIEW %s AS SELECT %s FROM %s"
                    .formatted(quoted(name), selected, quoted(uncast(mapName))));
        }
    }

    private void map(String name, String mapName, String columns) {
        String mapping = "CREATE OR REPLACE MAPPING %s EXTERNAL NAME %s (%s) TYPE %s"
                + " OPTIONS ('keyFormat' = 'varchar', 'valueFormat' = '%s')";
        sql.executeUpdate(
                columns.isEmpty()
                        ? mapping.formatted(quoted(name), quoted(mapName), "__key VARCHAR", "IMap", "json")
                        : mapping.formatted(
                                quoted(name), quoted(mapName), columns, JsonRowsConnector.TYPE, "json-flat"));
    }

    public void hide(String name) {
        try (SqlResult views = sql.execute("SELECT 1 FROM information_schema.views WHERE table_name = ?", name)) {
            sql.executeUpdate(
                    "DROP %s IF EXISTS %s".formatted(views.iterator().hasNext() ? "VIEW" : "MAPPING", quoted(name)));
        }
    }

    /** Drops what is kept for a map that is gone. */
    public void forget(String mapName) {
        known.remove(mapName);
        sql.executeUpdate("DROP MAPPING IF EXISTS " + quoted(uncast(mapName)));
    }

    private static String uncast(String mapName) {
        return mapName + "$text";
    }

    private static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
