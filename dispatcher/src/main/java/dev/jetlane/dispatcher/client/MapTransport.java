package dev.jetlane.dispatcher.client;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import com.hazelcast.map.listener.MapListener;
import com.hazelcast.query.Predicates;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all channels of one dispatcher share: its entry keys, and one listener per service that receives their replies. */
final class MapTransport {
    private static final Logger LOG = LoggerFactory.getLogger(MapTransport.class);

    final String name = Long.toString(new SecureRandom().nextLong() >>> 1, Character.MAX_RADIX);
    final HazelcastInstance hazelcast;
    final Placement placement;

    private final Duration timeout;
    private final AtomicLong sequence = new AtomicLong();
    private final Map<String, Consumer<Object>> receivers = new ConcurrentHashMap<>();
    private final Map<String, Runnable> listeners = new HashMap<>();

    MapTransport(HazelcastInstance hazelcast, Duration timeout) {
        this.hazelcast = hazelcast;
        this.timeout = timeout;
        placement = new Placement(hazelcast.getPartitionService());
    }

    long timeoutNanos() {
        return timeout.toNanos();
    }

    long nextNumber() {
        return sequence.incrementAndGet();
    }

    /** A key that no dispatcher has used. */
    String newKey() {
        return name + ":" + nextNumber();
    }

    /** A new key that falls in the partition. */
    String newKey(int partition) {
        String key = newKey();
        while (placement.partitionOf(key) != partition) {
            key = newKey();
        }
        return key;
    }

    /** Writes a request, which outlives its deadline only briefly, even if this process is killed. Never throws. */
    CompletionStage<Void> write(IMap<String, Object> requests, String key, Object value) {
        try {
            return requests.setAsync(key, value, timeout.toSeconds() + 5, TimeUnit.SECONDS);
        } catch (RuntimeException e) {
            return CompletableFuture.failedStage(e);
        }
    }

    /** Passes on each reply under the key, on one of Hazelcast's event threads, until {@link #forget}. */
    void expect(String key, Consumer<Object> receiver) {
        receivers.put(key, receiver);
    }

    void forget(String key) {
        receivers.remove(key);
    }

    /** Starts to receive a service's replies. Blocks. */
    synchronized void listen(String responseMap) {
        listeners.computeIfAbsent(responseMap, map -> {
            IMap<String, Object> responses = hazelcast.getMap(map);
            // A built-in predicate, since the members of a user's own cluster do not have our classes.
            UUID listener = responses.addEntryListener(
                    onWrite(event -> receive(responses, event)), Predicates.like("__key", name + ":%"), true);
            return () -> responses.removeEntryListener(listener);
        });
    }

    /** Stops receiving from every response map but these. Blocks. */
    synchronized void listenOnlyTo(Set<String> responseMaps) {
        for (String map : List.copyOf(listeners.keySet())) {
            if (!responseMaps.contains(map)) {
                requireNonNull(listeners.remove(map)).run();
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An entry that stays behind expires.
    static void discard(IMap<String, Object> map, String key) {
        try {
            map.deleteAsync(key);
        } catch (RuntimeException e) {
            LOG.debug("Could not remove {} from {}", key, map.getName(), e);
        }
    }

    private void receive(IMap<String, Object> responses, EntryEvent<String, Object> event) {
        Consumer<Object> receiver = receivers.get(event.getKey());
        if (receiver == null) {
            discard(responses, event.getKey());
        } else {
            receiver.accept(event.getValue());
        }
    }

    private static MapListener onWrite(Consumer<EntryEvent<String, Object>> action) {
        final class Listener implements EntryAddedListener<String, Object>, EntryUpdatedListener<String, Object> {
            @Override
            public void entryAdded(EntryEvent<String, Object> event) {
                action.accept(event);
            }

            @Override
            public void entryUpdated(EntryEvent<String, Object> event) {
                action.accept(event);
            }
        }
        return new Listener();
    }
}
