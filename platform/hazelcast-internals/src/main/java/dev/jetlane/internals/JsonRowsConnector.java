package dev.jetlane.internals;

import com.hazelcast.jet.sql.impl.connector.map.IMapSqlConnector;
import com.hazelcast.jet.sql.impl.connector.virtual.ViewTable;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.sql.SqlColumnType;
import com.hazelcast.sql.impl.extract.QueryPath;
import com.hazelcast.sql.impl.schema.ConstantTableStatistics;
import com.hazelcast.sql.impl.schema.MappingField;
import com.hazelcast.sql.impl.schema.Table;
import com.hazelcast.sql.impl.schema.TableField;
import com.hazelcast.sql.impl.schema.map.PartitionedMapTable;
import com.hazelcast.sql.impl.type.QueryDataType;
import java.util.List;

/**
 * Hazelcast's mapping of an IMap in the format {@code json-flat}, with one change: a column is read from the JSON's own
 * text. Hazelcast's reader passes every number through a double or a long, and gives NULL for one that does not fit.
 *
 * <p>A column is the top-level field of exactly its name. Look-ups by key and indexes work as for any IMap. An index, and
 * a join on a bare column, still use Hazelcast's reader, which takes no custom extractor for JSON. So a column that it
 * would misread is mapped as {@code OBJECT EXTERNAL NAME "its type"}, and used through a cast. A mapping with the option
 * {@value #QUERY} is that query, as an SQL view is, but {@code SELECT *} leaves out its {@code __key} and {@code this}.
 */
public final class JsonRowsConnector extends IMapSqlConnector {
    /** What follows {@code TYPE} in {@code CREATE MAPPING}. */
    public static final String TYPE = "JsonRows";

    public static final String QUERY = "query";

    @Override
    public String typeName() {
        return TYPE;
    }

    @Override
    public List<MappingField> resolveAndValidateFields(
            NodeEngine node, SqlExternalResource resource, List<MappingField> columns) {
        if (resource.options().containsKey(QUERY)) {
            return columns;
        }
        for (MappingField column : columns) {
            if (column.type().equals(QueryDataType.OBJECT)) {
                column.setExternalName(
                        new JsonColumn(column.name(), SqlColumnType.valueOf(column.externalName())).path());
            }
        }
        return super.resolveAndValidateFields(node, resource, columns);
    }

    @Override
    public Table createTable(
            NodeEngine node, String schema, String name, SqlExternalResource resource, List<MappingField> columns) {
        String query = resource.options().get(QUERY);
        if (query != null) {
            return new KeyHidingView(schema, name, query);
        }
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

    private static final class KeyHidingView extends ViewTable {
        KeyHidingView(String schema, String name, String query) {
            super(schema, name, query, new ConstantTableStatistics(0));
        }

        @Override
        protected List<TableField> initFields() {
            return super.initFields().stream()
                    .map(field -> new TableField(
                            field.getName(),
                            field.getType(),
                            field.getName().equals(QueryPath.KEY)
                                    || field.getName().equals(QueryPath.VALUE)))
                    .toList();
        }
    }
}
