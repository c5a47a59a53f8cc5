package dev.jetlane.internals;

import com.hazelcast.config.EventJournalConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.map.impl.MapContainer;
import com.hazelcast.map.impl.MapService;
import java.lang.reflect.Field;

/** Changes the event journal of a live map, for which Hazelcast has no public way. */
public final class MapJournals {
    private MapJournals() {}

    /** From now on this member records no change of the map. */
    public static void stop(HazelcastInstance member, String mapName) {
        MapService maps = Util.getNodeEngine(member).getService(MapService.SERVICE_NAME);
        MapContainer map = maps.getMapServiceContext().getMapContainer(mapName);
        // Each write consults the map's own read-only copy of the settings, whatever its MapConfig says by then.
        try {
            Field enabled = EventJournalConfig.class.getDeclaredField("enabled");
            enabled.setAccessible(true);
            enabled.setBoolean(map.getEventJournalConfig(), false);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Hazelcast keeps a journal's settings in another way", e);
        }
    }
}
