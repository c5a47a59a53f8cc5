package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a view's shards tell one another and the readers, through a map. It is all rebuilt when the job starts, so it
 * may be lost.
 */
final class Board {
    static final String MAP = "_jetlane.views";

    private final IMap<String, Object> map;
    private final String prefix;

    Board(HazelcastInstance hazelcast, ViewId id) {
        map = hazelcast.getMap(MAP);
        prefix = id + "/";
    }

    /** Says that the map holds all rows up to this checkpoint. */
    void published(int shard, Checkpoint checkpoint) {
        map.set(key("published", shard), checkpoint.write());
    }

    /** Each shard's last published checkpoint; empty unless all shards have one. */
    List<Checkpoint> published() {
        if (!(map.get(key("published", 0)) instanceof byte[] json)) {
            return List.of();
        }
        int shards = Checkpoint.read(json).shards();
        List<Checkpoint> all = checkpoints("published", shards);
        return all.stream().allMatch(checkpoint -> checkpoint.shards() == shards) ? all : List.of();
    }

    /** Says how far a window's shard has read, committed or not. That stays true of the topic whatever happens. */
    void read(int shard, Checkpoint checkpoint) {
        map.set(key("read", shard), checkpoint.write());
    }

    /** Empty unless all shards have reported. */
    List<Checkpoint> read(int shards) {
        return checkpoints("read", shards);
    }

    void announce(int shard, RowBatch rows) {
        map.set(key("announced", shard), rows);
    }

    /** The rows that each shard wrote last, or was about to. */
    Map<String, Row> announced() {
        var rows = new HashMap<String, Row>();
        for (Object batch : map.getAll(keysUnder(prefix + "announced/")).values()) {
            rows.putAll(((RowBatch) batch).rows());
        }
        return rows;
    }

    void clear() {
        keysUnder(prefix).forEach(map::delete);
    }

    private List<Checkpoint> checkpoints(String kind, int shards) {
        List<String> keys =
                IntStream.range(0, shards).mapToObj(shard -> key(kind, shard)).toList();
        Map<String, Object> found = map.getAll(Set.copyOf(keys));
        return found.size() < shards
                ? List.of()
                : keys.stream()
                        .map(key -> Checkpoint.read((byte[]) requireNonNull(found.get(key))))
                        .toList();
    }

    private Set<String> keysUnder(String start) {
        return map.keySet().stream().filter(key -> key.startsWith(start)).collect(Collectors.toSet());
    }

    private String key(String kind, int shard) {
        return prefix + kind + "/" + shard;
    }
}
