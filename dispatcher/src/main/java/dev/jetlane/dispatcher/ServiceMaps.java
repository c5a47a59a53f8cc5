package dev.jetlane.dispatcher;

import com.hazelcast.config.Config;
import com.hazelcast.config.EventJournalConfig;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MergePolicyConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.spi.merge.DiscardMergePolicy;
import java.util.List;

/** The maps that carry requests, replies and routes. */
public final class ServiceMaps {
    public static final String REQUEST_SUFFIX = "_request";
    public static final String RESPONSE_SUFFIX = "_response";
    public static final String ROUTES = "router_config";
    public static final String DIRECTORY = "jetlane.directory";
    public static final String GATEWAYS = "jetlane.gateways";

    /** Well above what several gateways may have in flight, since a journal that overflows loses requests. */
    private static final int JOURNAL_CAPACITY = 50_000;

    private static final int ABANDONED_AFTER_SECONDS = 60;

    private ServiceMaps() {}

    /** Sets up a member for these maps. Request maps get the event journal that plain pipelines read. */
    public static void configure(Config member) {
        var journal = new EventJournalConfig().setEnabled(true).setCapacity(JOURNAL_CAPACITY);
        member.addMapConfig(inTransit("*" + REQUEST_SUFFIX).setEventJournalConfig(journal));
        member.addMapConfig(inTransit("*" + RESPONSE_SUFFIX));
        for (String name : List.of(ROUTES, DIRECTORY, GATEWAYS)) {
            member.addMapConfig(new MapConfig(name));
        }
    }

    /** Removes a version's maps. Call it once the version is drained and its job has ended. */
    public static void drop(HazelcastInstance hazelcast, VersionId id, boolean lastOfService) {
        hazelcast.getMap(id.requestMap()).destroy();
        if (lastOfService) {
            hazelcast.getMap(id.responseMap()).destroy();
        }
    }

    /** A lost entry is sent again by its gateway, so it needs no backup; after a network split it must not come back. */
    private static MapConfig inTransit(String name) {
        return new MapConfig(name)
                .setBackupCount(0)
                .setTimeToLiveSeconds(ABANDONED_AFTER_SECONDS)
                .setMergePolicyConfig(new MergePolicyConfig().setPolicy(DiscardMergePolicy.class.getName()));
    }
}
