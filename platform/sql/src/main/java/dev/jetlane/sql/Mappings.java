package dev.jetlane.sql;

import com.hazelcast.sql.SqlColumnType;
import com.hazelcast.sql.SqlService;
import dev.jetlane.internals.JsonRowsConnector;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Makes a map of JSON rows a table of Hazelcast SQL. Lists and nested objects get no column. Thread-safe.
 *
 * <p>Columns of text, truth values, whole numbers and doubles are the map's attributes of the same names, so an index
 * on one serves SQL. Hazelcast's indexes and joins would round a decimal and compare a time as text, so a table that has
 * such a column casts it from a second mapping.
 */
public final class Mappings {
    /** How many rows a sample should hold. */
    public static final int SAMPLE_ROWS = 200;

    private static final Set<SqlColumnType> READ_AS_IS = EnumSet.of(
            SqlColumnType.VARCHAR,
            SqlColumnType.BOOLEAN,
            SqlColumnType.TINYINT,
            SqlColumnType.SMALLINT,
            SqlColumnType.INTEGER,
            SqlColumnType.BIGINT,
            SqlColumnType.DOUBLE);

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
        var mapped = new StringJoiner(", ");
        var selected = new StringJoiner(", ");
        columns.forEach((column, type) -> {
            String field = quoted(column);
            String typeName = type.name().replace('_', ' ');
            boolean bare = isAttribute(column, type);
            declared.add(field + " " + typeName);
            mapped.add(field + " " + (bare ? typeName : "OBJECT EXTERNAL NAME " + quoted(type.name())));
            selected.add(bare ? field : "CAST(%s AS %s) AS %s".formatted(field, typeName, field));
        });
        boolean direct =
                columns.entrySet().stream().allMatch(column -> isAttribute(column.getKey(), column.getValue()));
        map(
                direct ? name : uncast(mapName),
                mapName,
                mapped,
                JsonRowsConnector.TYPE,
                "'keyFormat' = 'varchar', 'valueFormat' = 'json-flat'");
        if (!direct) {
            String query = "SELECT %s, __key, this FROM %s".formatted(selected, quoted(uncast(mapName)));
            map(
                    name,
                    mapName,
                    declared,
                    JsonRowsConnector.TYPE,
                    "'%s' = '%s'".formatted(JsonRowsConnector.QUERY, query.replace("'", "''")));
        }
    }

    /** Whether Hazelcast's own reader of JSON gives the column's value. It takes dots and brackets for a path. */
    private static boolean isAttribute(String column, SqlColumnType type) {
        return READ_AS_IS.contains(type) && column.chars().noneMatch(letter -> ".[]".indexOf(letter) >= 0);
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
        hide(uncast(mapName));
    }

    private static String uncast(String mapName) {
        return mapName + "$text";
    }

    private static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
