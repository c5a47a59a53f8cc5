package dev.jetlane.sql;

import com.hazelcast.sql.SqlColumnType;
import com.hazelcast.sql.SqlService;
import dev.jetlane.internals.JsonRowsConnector;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Makes a map of JSON rows a table of Hazelcast SQL. Lists and nested objects get no column. Thread-safe.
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
        if (columns.isEmpty()) {
            map(name, mapName, "__key VARCHAR", "IMap", "'keyFormat' = 'varchar', 'valueFormat' = 'json'");
            return;
        }
        var declared = new StringJoiner(", ");
        columns.forEach((column, type) ->
                declared.add(quoted(column) + " " + type.name().replace('_', ' ')));
        map(name, mapName, declared, JsonRowsConnector.TYPE, "'keyFormat' = 'varchar', 'valueFormat' = 'json-flat'");
    }

    private void map(String name, String mapName, Object columns, String connector, String options) {
        sql.executeUpdate("CREATE OR REPLACE MAPPING %s EXTERNAL NAME %s (%s) TYPE %s OPTIONS (%s)"
                .formatted(quoted(name), quoted(mapName), columns, connector, options));
    }

    public void hide(String name) {
        sql.executeUpdate("DROP MAPPING IF EXISTS " + quoted(name));
    }

    /** Drops what is kept for a map that is gone. */
    public void forget(String mapName) {
        known.remove(mapName);
    }

    private static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
