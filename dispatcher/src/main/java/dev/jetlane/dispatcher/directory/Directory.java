package dev.jetlane.dispatcher.directory;

import static java.util.Objects.requireNonNullElse;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.routing.RouteTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;

/**
 * The routes and deployed versions at one revision. They are stored as one entry, so a gateway never sees half a change.
 * A routed version that is not among the deployed ones is a plain pipeline.
 *
 * @param tokens the named tokens that have not been revoked, each as the revision that made it
 */
public record Directory(long revision, RouteTable routes, List<DeployedVersion> versions, SortedSet<Long> tokens) {
    private static final String KEY = "directory";

    public Directory {
        // A member of the first release lists none.
        tokens = requireNonNullElse(tokens, Collections.emptySortedSet());
    }

    public Directory(long revision, RouteTable routes, List<DeployedVersion> versions) {
        this(revision, routes, versions, Collections.emptySortedSet());
    }

    /** The directory that the cluster holds; it has none just after a full restart. Blocks. */
    public static Optional<Directory> read(HazelcastInstance hazelcast) {
        return Optional.ofNullable(map(hazelcast).get(KEY)).map(json -> DirectoryJson.read(json, Directory.class));
    }

    /**
     * Tells every gateway, and mirrors the routes in {@code router_config}. Does nothing where the cluster holds a later
     * revision, and writes nothing where it holds the same. Blocks.
     */
    public void publish(HazelcastInstance hazelcast) {
        IMap<String, String> directory = map(hazelcast);
        IMap<String, Object> mirror = hazelcast.getMap(ServiceMaps.ROUTES);
        String wanted = DirectoryJson.write(this);
        for (String held = directory.get(KEY); !wanted.equals(held); held = directory.get(KEY)) {
            if (held == null) {
                directory.putIfAbsent(KEY, wanted);
                continue;
            }
            Directory earlier = DirectoryJson.read(held, Directory.class);
            if (earlier.revision > revision) {
                return;
            }
            // First, or a gateway would take a route that is only in the mirror for a plain pipeline's.
            earlier.routes.services().keySet().stream()
                    .filter(service -> routes.weights(service).isEmpty())
                    .forEach(mirror::delete);
            if (directory.replace(KEY, held, wanted)) {
                break;
            }
        }
        Map<String, Object> mirrored = mirror.getAll(routes.services().keySet());
        routes.services().forEach((service, weights) -> {
            if (!weights.toJson().equals(mirrored.get(service))) {
                mirror.set(service, weights.toJson());
            }
        });
    }

    private static IMap<String, String> map(HazelcastInstance hazelcast) {
        return hazelcast.getMap(ServiceMaps.DIRECTORY);
    }
}
