package dev.jetlane.internals;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.partition.InternalPartition;
import com.hazelcast.internal.partition.InternalPartitionService;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.map.impl.MapServiceContext;
import com.hazelcast.map.impl.recordstore.RecordStore;
import com.hazelcast.spi.impl.NodeEngine;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values that a member owns straight from its memory, on the calling thread, as Hazelcast's own backup reads
 * do. Unlike those it never reads a backup, which may trail its owner. The map must be in binary format.
 */
public final class OwnedValues {
    /** What {@link #read} returns where only the key's owner can tell. Compare it by identity. */
    @SuppressWarnings("MutablePublicArray") // It is empty.
    public static final byte[] ELSEWHERE = {};

    private final String mapName;
    private final SerializationService serialization;
    private final InternalPartitionService partitions;
    private final MapServiceContext maps;

    public OwnedValues(HazelcastInstance member, String mapName) {
        NodeEngine engine = Util.getNodeEngine(member);
        this.mapName = mapName;
        this.serialization = engine.getSerializationService();
        this.partitions = (InternalPartitionService) engine.getPartitionService();
        this.maps = engine.<MapService>getService(MapService.SERVICE_NAME).getMapServiceContext();
    }

    /** The value's serialized form, which must not be changed; null where the key has none; or {@link #ELSEWHERE}. */
    public byte @Nullable [] read(String key) {
        Data data = serialization.toData(key);
        InternalPartition partition = partitions.getPartition(partitions.getPartitionId(data), false);
        if (!isSettledHere(partition)) {
            return ELSEWHERE;
        }
        RecordStore<?> store = maps.getExistingRecordStore(partition.getPartitionId(), mapName);
        com.hazelcast.map.impl.record.Record<?> record = store == null ? null : store.getRecord(data);
        if (record == null) {
            return isSettledHere(partition) ? null : ELSEWHERE;
        }
        return ((Data) record.getValue()).toByteArray();
    }

    private static boolean isSettledHere(InternalPartition partition) {
        return partition.isLocal() && !partition.isMigrating();
    }
}
