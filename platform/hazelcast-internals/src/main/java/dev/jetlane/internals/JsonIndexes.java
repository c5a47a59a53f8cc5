package dev.jetlane.internals;

import com.hazelcast.config.Config;
import com.hazelcast.config.IndexConfig;
import com.hazelcast.config.IndexType;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.map.impl.MapServiceContext;
import com.hazelcast.map.impl.operation.AddIndexOperationFactory;
import com.hazelcast.query.impl.IndexProvider;
import com.hazelcast.query.impl.InternalIndex;
import com.hazelcast.spi.impl.NodeEngine;
import dev.jetlane.binding.index.IndexKey;
import dev.jetlane.binding.index.RowIndex;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of one map of JSON rows, on one member. They are Hazelcast's own, which keeps them through writes, migrations and
 * failovers. None can be dropped, other than with its map.
 */
public final class JsonIndexes {
    private final NodeEngine node;
    private final String map;

    public JsonIndexes(HazelcastInstance member, String map) {
        this(Util.getNodeEngine(member), map);
    }

    JsonIndexes(NodeEngine node, String map) {
        this.node = node;
        this.map = map;
    }

    /** Every member of the cluster needs this. */
    public static void configure(Config member) {
        MemberStart.add(member, node -> {
            MapServiceContext maps = maps(node);
            var field = new PrivateField<IndexProvider>(maps.getClass(), "indexProvider");
            field.set(maps, readingJson(field.get(maps)));
        });
    }

    private static IndexProvider readingJson(IndexProvider usual) {
        return (node, config, extractors, serialization, copying, stats, partitions, partition, map) -> RowIndex.withId(
                        config.getName())
                .<InternalIndex>map(index ->
                        new JsonIndex(index, node, config, serialization, extractors, copying, stats, partitions, map))
                .orElseGet(() -> usual.createIndex(
                        node, config, extractors, serialization, copying, stats, partitions, partition, map));
    }

    /**
     * Indexes this member's partitions that lack the index, and costs next to nothing where none does. Other calls to a
     * partition wait while it is indexed, so it takes one at a time.
     */
    public void build(RowIndex index) {
        for (int partition : unindexed(find(index))) {
            var config = new IndexConfig(IndexType.SORTED, index.id()).setName(index.id());
            node.getOperationService()
                    .invokeOnPartition(
                            MapService.SERVICE_NAME,
                            new AddIndexOperationFactory(map, config).createOperation(),
                            partition)
                    .joinInternal();
        }
    }

    /**
     * Empty where this member has no such index.
     *
     * @param resumeAfter among the rows at the range's start, the key after which to begin
     */
    public Optional<IndexCursor> open(
            RowIndex index, IndexKey.Range range, boolean descending, @Nullable String resumeAfter) {
        Data after = node.getSerializationService().toData(resumeAfter);
        return Optional.ofNullable(find(index)).map(found -> new IndexCursor(found, List.of(range), descending, after));
    }

    /** Those that hold all of this member's rows. */
    List<RowIndex> built() {
        return all().filter(index -> unindexed(index).isEmpty())
                .map(JsonIndex::definition)
                .toList();
    }

    @Nullable
    JsonIndex find(RowIndex index) {
        return all().filter(found -> found.definition().equals(index))
                .findFirst()
                .orElse(null);
    }

    private Stream<JsonIndex> all() {
        return Stream.ofNullable(maps(node).getExistingMapContainer(map))
                .flatMap(container ->
                        Stream.of(container.getGlobalIndexRegistry().getIndexes()))
                .filter(JsonIndex.class::isInstance)
                .map(JsonIndex.class::cast);
    }

    private List<Integer> unindexed(@Nullable JsonIndex index) {
        return node.getPartitionService().getMemberPartitions(node.getThisAddress()).stream()
                .filter(partition -> index == null || !index.hasPartitionIndexed(partition))
                .toList();
    }

    private static MapServiceContext maps(NodeEngine node) {
        return node.<MapService>getService(MapService.SERVICE_NAME).getMapServiceContext();
    }
}
