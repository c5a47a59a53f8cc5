package dev.jetlane.internals;

import com.hazelcast.jet.sql.impl.connector.map.IMapSqlConnector;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.sql.impl.extract.QueryPath;
import com.hazelcast.sql.impl.schema.MappingField;
import com.hazelcast.sql.impl.schema.Table;
import com.hazelcast.sql.impl.schema.map.PartitionedMapTable;
import java.util.List;

/**
 * Hazelcast's mapping of an IMap in the format {@code json-flat}, with one change: a column is read from the JSON's own
 * text. Hazelcast's reader passes every number through a double or a long, and gives NULL for one that does not fit.
 *
 * <p>A column is the top-level field of exactly its name, and one of type OBJECT holds a decimal. Look-ups by key and
 * indexes work as for any IMap. An index, and a join on a bare column, still use Hazelcast's reader, which takes no
 * custom extractor for JSON. So a column that it would misread must be used through an expression, such as a cast.
 */
public final class JsonRowsConnector extends IMapSqlConnector {
    /** What follows {@code TYPE} in {@code CREATE MAPPING}. */
    public static final String TYPE = "JsonRows";

    /** Whether Hazelcast's own reader finds a field by this name. It gives dots and brackets a meaning. */
    public static boolean isAttribute(String field) {
        return field.chars().noneMatch(letter -> letter == '.' || letter == '[' || letter == ']');
    }

    @Override
    public String typeName() {
        return TYPE;
    }

    @Override
    public List<MappingField> resolveAndValidateFields(
            NodeEngine node, SqlExternalResource resource, List<MappingField> columns) {
        for (MappingField column : columns) {
            if (!column.name().equals(QueryPath.KEY)) {
                column.setExternalName(JsonColumn.pathOf(column.name()));
            }
        }
        return super.resolveAndValidateFields(node, resource, columns);
    }

    @Override
    public Table createTable(
            NodeEngine node, String schema, String name, SqlExternalResource resource, List<MappingField> columns) {
        var map = (PartitionedMapTable) super.createTable(node, schema, name, resource, columns);
        return new PartitionedMapTable(
                schema,
                name,
                map.getMapName(),
                map.getFields(),
                map.getStatistics(),
                map.getKeyDescriptor(),
                new JsonRowTarget.Descriptor(),
                map.getKeyJetMetadata(),
                map.getValueJetMetadata(),
                map.getIndexes(),
                map.isHd(),
                map.partitioningAttributes(),
                map.supportsPartitionPruning());
    }
}
