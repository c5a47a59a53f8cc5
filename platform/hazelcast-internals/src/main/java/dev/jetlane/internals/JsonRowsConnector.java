package dev.jetlane.internals;

import com.hazelcast.cluster.Address;
import com.hazelcast.config.IndexType;
import com.hazelcast.function.ComparatorEx;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.sql.impl.JetJoinInfo;
import com.hazelcast.jet.sql.impl.connector.HazelcastRexNode;
import com.hazelcast.jet.sql.impl.connector.SqlConnector.VertexWithInputConfig;
import com.hazelcast.jet.sql.impl.connector.keyvalue.KvRowProjector;
import com.hazelcast.jet.sql.impl.connector.map.IMapSqlConnector;
import com.hazelcast.jet.sql.impl.opt.physical.DagBuildContextImpl;
import com.hazelcast.jet.sql.impl.opt.physical.IndexScanMapPhysicalRel;
import com.hazelcast.shaded.org.apache.calcite.rex.RexInputRef;
import com.hazelcast.shaded.org.apache.calcite.rex.RexNode;
import com.hazelcast.shaded.org.apache.calcite.rex.RexUtil;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.sql.SqlColumnType;
import com.hazelcast.sql.impl.exec.scan.index.IndexFilter;
import com.hazelcast.sql.impl.row.JetSqlRow;
import com.hazelcast.sql.impl.schema.MappingField;
import com.hazelcast.sql.impl.schema.Table;
import com.hazelcast.sql.impl.schema.TableField;
import com.hazelcast.sql.impl.schema.map.MapTableIndex;
import com.hazelcast.sql.impl.schema.map.PartitionedMapTable;
import dev.jetlane.binding.index.FieldType;
import dev.jetlane.binding.index.IndexedField;
import dev.jetlane.binding.index.RowIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hazelcast's mapping of an IMap in the format {@code json-flat}, with a column read from the JSON's own text. Hazelcast's
 * reader passes every number through a double or a long, and gives NULL for one that does not fit. Its index scans and most of
 * its joins use that reader too, so they are replaced. A column is the top-level field of exactly its name.
 */
public final class JsonRowsConnector extends IMapSqlConnector {
    /** What follows {@code TYPE} in {@code CREATE MAPPING}. */
    public static final String TYPE = "JsonRows";

    private static final PrivateField<@Nullable RexNode> INDEX_CONDITION =
            new PrivateField<>(IndexScanMapPhysicalRel.class, "indexExp");

    static {
        // The planner asks this constant, and never a mapping's own connector, how to read a map. A member loads its
        // connectors
        // as it starts, before any query.
        new PrivateConstant(IMapSqlConnector.class, "INSTANCE").set(new JsonRowsConnector());
    }

    /** Other maps are read as Hazelcast reads them. */
    private static boolean isOurs(DagBuildContext context) {
        return context.<PartitionedMapTable>getTable().getValueDescriptor() instanceof JsonRowTarget.Descriptor;
    }

    @Override
    public String typeName() {
        return TYPE;
    }

    @Override
    public List<MappingField> resolveAndValidateFields(
            NodeEngine node, SqlExternalResource resource, List<MappingField> columns) {
        columns.forEach(column -> column.setExternalName(JsonColumn.pathOf(column.name())));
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
                new JsonIndexes(node, map.getMapName())
                        .built().stream()
                                .flatMap(index -> forPlanner(index, map.getFields()).stream())
                                .toList(),
                map.isHd(),
                map.partitioningAttributes(),
                map.supportsPartitionPruning());
    }

    /** Where no class gives a text column's type, the index may order it otherwise than SQL, and serves only equality. */
    private static Optional<MapTableIndex> forPlanner(RowIndex index, List<TableField> columns) {
        var ordinals = new ArrayList<Integer>();
        IndexType type = IndexType.SORTED;
        for (IndexedField field : index.fields()) {
            boolean untyped = field.type() == FieldType.ANY;
            List<TableField> named = columns.stream()
                    .filter(column -> !column.isHidden())
                    .filter(column -> untyped
                            ? field.isCalled(column.getName())
                            : field.name().equals(column.getName()))
                    .toList();
            if (named.size() != 1) {
                return Optional.empty();
            }
            ordinals.add(columns.indexOf(named.get(0)));
            if (untyped && named.get(0).getType().getTypeFamily().getPublicType() == SqlColumnType.VARCHAR) {
                type = IndexType.HASH;
            }
        }
        return Optional.of(new MapTableIndex(
                index.id(),
                type,
                ordinals.size(),
                ordinals,
                ordinals.stream().map(ordinal -> columns.get(ordinal).getType()).toList()));
    }

    @Override
    public Vertex indexScanReader(
            DagBuildContext context,
            Address here,
            MapTableIndex index,
            @Nullable HazelcastRexNode remainingFilter,
            List<HazelcastRexNode> projection,
            @Nullable IndexFilter indexFilter,
            @Nullable ComparatorEx<JetSqlRow> comparator,
            boolean descending,
            boolean requiresSort) {
        Vertex last = super.indexScanReader(
                context, here, index, remainingFilter, projection, indexFilter, comparator, descending, requiresSort);
        if (!isOurs(context)) {
            return last;
        }
        var plan = (IndexScanMapPhysicalRel) ((DagBuildContextImpl) context).getRel();
        RexNode wholeFilter = RexUtil.composeConjunction(
                plan.getCluster().getRexBuilder(),
                Arrays.asList(INDEX_CONDITION.get(plan), plan.getRemainderExp()),
                true);
        PartitionedMapTable table = context.getTable();
        var scan = new IndexScanStage(
                table.getMapName(),
                index.getName(),
                indexFilter,
                descending,
                KvRowProjector.supplier(
                        table.paths(),
                        table.types(),
                        table.getKeyDescriptor(),
                        table.getValueDescriptor(),
                        context.convertFilter(HazelcastRexNode.wrap(wholeFilter)),
                        context.convertProjection(projection)));
        context.getDag().getInboundEdges(last.getName()).stream()
                .map(Edge::getSource)
                .findFirst()
                .orElse(last)
                .updateMetaSupplier(usual -> ProcessorMetaSupplier.of(1, scan));
        return last;
    }

    /** A join on the key is a look-up. For any other, Hazelcast would read the whole map for each row, with no way to stop it. */
    @Override
    public VertexWithInputConfig nestedLoopReader(
            DagBuildContext context,
            @Nullable HazelcastRexNode filter,
            List<HazelcastRexNode> projection,
            JetJoinInfo join) {
        PartitionedMapTable table = context.getTable();
        if (!isOurs(context)
                || IntStream.of(join.rightEquiJoinIndices()).anyMatch(column -> table.paths()[column].isKey())) {
            return super.nestedLoopReader(context, filter, projection, join);
        }
        List<Integer> projected = projection.stream()
                .map(column -> column.unwrap(RexNode.class) instanceof RexInputRef plain ? plain.getIndex() : -1)
                .toList();
        int[] rightKeys = IntStream.of(join.rightEquiJoinIndices())
                .map(projected::indexOf)
                .toArray();
        return JoinStage.add(
                context.getDag(),
                fullScanReader(context, filter, projection, null, null),
                join,
                rightKeys,
                projection.size());
    }
}
