package dev.jetlane.views.letters;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.query.Predicates;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.ViewId;
import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The states of a version that give no row or result, kept in a map so that they can be listed. Thread-safe. */
public final class StateFailures {
    /** A slice below this is a kind of entry, and no time. */
    private static final long FIRST_TIME = 1000;

    private final HazelcastInstance hazelcast;
    private final String mapName;

    /** The time is a slice's start, or when a view's state was written. */
    record Failure(String key, long time, String reason) implements Serializable {}

    public StateFailures(HazelcastInstance hazelcast, ViewId id) {
        this.hazelcast = hazelcast;
        this.mapName = ViewExchange.MAP + "." + id + "/failures";
    }

    /** Lists each entry that has a failure, and takes the others off the list. */
    public void update(int shard, Stream<Entry> entries) {
        var failures = new HashMap<String, Failure>();
        entries.forEach(entry -> {
            String name = shard + "/" + entry.slice() + "/" + entry.key();
            String reason = entry.notes().failure();
            if (reason == null) {
                failures.remove(name);
                map().delete(name);
            } else {
                failures.put(
                        name,
                        new Failure(entry.key(), entry.slice() < FIRST_TIME ? entry.stamp() : entry.slice(), reason));
            }
        });
        if (!failures.isEmpty()) {
            map().setAll(failures);
        }
    }

    public void clear(int shard) {
        map().removeAll(Predicates.like("__key", shard + "/%"));
    }

    Collection<Failure> first(int limit) {
        return map().values(Predicates.pagingPredicate(new ByName(), limit));
    }

    private record ByName() implements Comparator<Map.Entry<String, Failure>>, Serializable {
        @Override
        public int compare(Map.Entry<String, Failure> one, Map.Entry<String, Failure> other) {
            return one.getKey().compareTo(other.getKey());
        }
    }

    public void destroy() {
        map().destroy();
    }

    private IMap<String, Failure> map() {
        return hazelcast.getMap(mapName);
    }
}
