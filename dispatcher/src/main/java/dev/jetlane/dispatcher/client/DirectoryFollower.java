package dev.jetlane.dispatcher.client;

import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.EntryAdapter;
import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.api.spec.Names;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.dispatcher.directory.Directory;
import dev.jetlane.refusal.Refused;
import dev.jetlane.routing.RouteTable;
import dev.jetlane.routing.Weights;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Keeps a {@link ChannelTable} in step with the cluster, on a thread of its own. It looks again on every change event and,
 * since events are lost in a failover, every second.
 */
final class DirectoryFollower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DirectoryFollower.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final MapTransport transport;
    private final HazelcastInstance hazelcast;
    private final ChannelTable channels;
    private final boolean gateway;
    private final Runnable onChange;
    private final Thread thread = new Thread(this::run, "jetlane-routes");
    private final Semaphore changes = new Semaphore(0);
    private final Map<String, Runnable> listeners = new ConcurrentHashMap<>();
    private final Set<String> requested = ConcurrentHashMap.newKeySet();
    private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();
    private final Map<String, Weights> plainRoutes = new HashMap<>();
    private final Map<String, String> plainTexts = new HashMap<>();
    private @Nullable Directory directory;
    private volatile DirectoryReading reading = DirectoryReading.none();
    private volatile boolean closed;

    DirectoryFollower(MapTransport transport, ChannelTable channels, boolean gateway, Runnable onChange) {
        this.transport = transport;
        this.hazelcast = transport.hazelcast;
        this.channels = channels;
        this.gateway = gateway;
        this.onChange = onChange;
        directory = gateway ? null : new Directory(0, RouteTable.EMPTY, List.of());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Never older than the revision that the channels follow. */
    DirectoryReading reading() {
        return reading;
    }

    /** Completes once the service has a target: its route if it has one, and otherwise {@code <service>_request}. */
    CompletableFuture<Void> include(String service) {
        var included = new CompletableFuture<Void>();
        requested.add(service);
        waiting.add(included);
        changes.release();
        return included;
    }

    @Override
    public void close() {
        closed = true;
        changes.release();
        try {
            thread.join(PERIOD.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }

    /** Blocks. */
    void removeListeners() {
        listeners.values().forEach(Runnable::run);
    }

    private void run() {
        boolean failing = false;
        try {
            while (!closed && hazelcast.getLifecycleService().isRunning()) {
                changes.drainPermits();
                try {
                    follow();
                    failing = false;
                } catch (RuntimeException e) {
                    LOG.atLevel(closed || failing ? Level.DEBUG : Level.WARN)
                            .log("Could not read the routes, so the last ones stay in use: {}", e.toString());
                    failing = true;
                }
                changes.tryAcquire(PERIOD.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() {
        watch(ServiceMaps.DIRECTORY);
        watch(ServiceMaps.ROUTES);
        waiting.removeIf(CompletableFuture::isDone);
        List<CompletableFuture<Void>> served = List.copyOf(waiting);
        long began = System.nanoTime();
        Optional<Directory> held = Directory.read(hazelcast);
        held.ifPresent(read -> reading = new DirectoryReading(read, began));
        // After a full restart the cluster has no directory for a while, and the last one is still the best guess.
        directory = held.orElse(directory);
        if (directory == null) {
            return;
        }
        RouteTable routes = withPlainRoutes(directory.routes());
        Set<String> unrouted = gateway ? unroutedPipelines() : Set.copyOf(requested);
        transport.placement.refresh();
        if (closed) {
            return;
        }
        long before = channels.revision();
        channels.follow(new Directory(directory.revision(), routes, directory.versions()), unrouted);
        if (before != directory.revision()) {
            onChange.run();
        }
        served.forEach(waiter -> waiter.complete(null));
    }

    private void watch(String mapName) {
        listeners.computeIfAbsent(mapName, name -> {
            IMap<String, Object> map = hazelcast.getMap(name);
            UUID listener = map.addEntryListener(
                    new EntryAdapter<String, Object>() {
                        @Override
                        public void onEntryEvent(EntryEvent<String, Object> event) {
                            changes.release();
                        }
                    },
                    false);
            return () -> map.removeEntryListener(listener);
        });
    }

    /** Adds the routes that are only in {@code router_config}. A bad one is logged once, and the one before it stays. */
    private RouteTable withPlainRoutes(RouteTable known) {
        Map<String, String> texts = new HashMap<>();
        hazelcast
                .getMap(ServiceMaps.ROUTES)
                .entrySet()
                .forEach(route ->
                        texts.put(route.getKey().toString(), route.getValue().toString()));
        texts.keySet().removeAll(known.services().keySet());
        plainTexts.keySet().retainAll(texts.keySet());
        plainRoutes.keySet().retainAll(texts.keySet());
        texts.forEach((service, text) -> {
            try {
                if (!text.equals(plainTexts.put(service, text))) {
                    plainRoutes.put(Names.requireService(service), Weights.parse(service, text));
                }
            } catch (Refused | IllegalArgumentException e) {
                LOG.warn("Ignored a route in {}: {}", ServiceMaps.ROUTES, e.getMessage());
            }
        });
        var all = new TreeMap<>(plainRoutes);
        all.putAll(known.services());
        return new RouteTable(all);
    }

    /** The names that have both {@code <name>_request} and {@code <name>_response}, as a running plain pipeline does. */
    private Set<String> unroutedPipelines() {
        Set<String> maps = hazelcast.getDistributedObjects().stream()
                .map(DistributedObject::getName)
                .collect(Collectors.toSet());
        return maps.stream()
                .filter(map -> map.endsWith(ServiceMaps.REQUEST_SUFFIX))
                .map(map -> map.substring(0, map.length() - ServiceMaps.REQUEST_SUFFIX.length()))
                .filter(service -> maps.contains(service + ServiceMaps.RESPONSE_SUFFIX))
                .collect(Collectors.toSet());
    }
}
