package dev.jetlane.views;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.partition.InternalPartition;
import com.hazelcast.internal.partition.InternalPartitionService;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.map.impl.MapServiceContext;
import com.hazelcast.map.impl.record.Record;
import com.hazelcast.map.impl.recordstore.RecordStore;
import com.hazelcast.spi.impl.NodeEngine;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows that this member owns straight from its memory, on the calling thread, as Hazelcast's own backup reads
 * do. Unlike those it never reads a backup, which may trail its owner.
 */
final class LocalRows {
    private final String mapName;
    private final SerializationService serialization;
    private final InternalPartitionService partitions;
    private final MapServiceContext maps;

    LocalRows(HazelcastInstance member, String mapName) {
        NodeEngine engine = Util.getNodeEngine(member);
        this.mapName = mapName;
        this.serialization = engine.getSerializationService();
        this.partitions = (InternalPartitionService) engine.getPartitionService();
        this.maps = engine.<MapService>getService(MapService.SERVICE_NAME).getMapServiceContext();
    }

    /** Fills in the row, or leaves null for a missing one. Returns false where only the key's owner can tell. */
    boolean read(String key, @Nullable Row[] rows, int index) {
        Data data = serialization.toData(key);
        InternalPartition partition = partitions.getPartition(partitions.getPartitionId(data), false);
        if (!isSettledHere(partition)) {
            return false;
        }
        RecordStore<?> store = maps.getExistingRecordStore(partition.getPartitionId(), mapName);
        Record<?> record = store == null ? null : store.getRecord(data);
        if (record == null) {
            return isSettledHere(partition);
        }
        rows[index] = Row.of((Data) record.getValue());
        return true;
    }

    private static boolean isSettledHere(InternalPartition partition) {
        return partition.isLocal() && !partition.isMigrating();
    }
}
