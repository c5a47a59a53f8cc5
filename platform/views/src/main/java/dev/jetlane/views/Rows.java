package dev.jetlane.views;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a view's rows, on a member or a client. Outside a network split, a row never goes backwards. A missing row is
 * reported only when the map is known to be whole; otherwise calls throw {@link ViewRestoring}. Thread-safe; keep it.
 */
public final class Rows {
    public static final int MAX_PAGE = 10_000;

    private final ViewId id;
    private final IMap<String, HazelcastJsonValue> map;
    private final Trust trust;
    private final @Nullable LocalRows local;
    private final Pages pages;

    Rows(HazelcastInstance hazelcast, ViewId id) {
        this.id = id;
        this.map = hazelcast.getMap(id.mapName());
        this.trust = new Trust(hazelcast.getCluster(), new Board(hazelcast, id));
        this.local = hazelcast.getLocalEndpoint() instanceof Member ? new LocalRows(hazelcast, id.mapName()) : null;
        this.pages = new Pages(map, hazelcast.getPartitionService());
    }

    public @Nullable Row get(String key) {
        return getAll(List.of(key))[0];
    }

    /** The keys' rows in order, with null for a key that has none. Keys that this member owns cost no remote call. */
    public @Nullable Row[] getAll(List<String> keys) {
        while (true) {
            Trust.Verdict verdict = trust.verdict();
            @Nullable Row[] rows = read(keys);
            if (trust.stillHolds(verdict)) {
                return verdict.whole() ? rows : mended(keys, rows, verdict.announced());
            }
        }
    }

    private @Nullable Row[] read(List<String> keys) {
        @Nullable Row[] rows = new Row[keys.size()];
        var remote = new HashSet<String>();
        for (int i = 0; i < rows.length; i++) {
            if (local == null || !local.read(keys.get(i), rows, i)) {
                remote.add(keys.get(i));
            }
        }
        if (remote.size() == 1 && rows.length == 1) {
            HazelcastJsonValue value = map.get(keys.get(0));
            rows[0] = value == null ? null : Row.of(value);
        } else if (!remote.isEmpty()) {
            Map<String, HazelcastJsonValue> found = map.getAll(remote);
            for (int i = 0; i < rows.length; i++) {
                HazelcastJsonValue value = found.get(keys.get(i));
                if (value != null) {
                    rows[i] = Row.of(value);
                }
            }
        }
        return rows;
    }

    private @Nullable Row[] mended(List<String> keys, @Nullable Row[] rows, Map<String, Row> announced) {
        for (int i = 0; i < rows.length; i++) {
            Row row = rows[i];
            Row other = announced.get(keys.get(i));
            if (row != null && other != null && other.stamp() > row.stamp()) {
                row = other;
            }
            if (row == null || row.isDeleted()) {
                throw new ViewRestoring(id);
            }
            rows[i] = row;
        }
        return rows;
    }

    /**
     * One page. A row that exists throughout a listing is on exactly one of its pages. A page may hold fewer rows than
     * the limit, where they are large; only a null cursor means the end.
     *
     * @param after the cursor of the page before, or null for the first
     * @param search text that the key or the row's JSON must contain, in any letter case
     * @throws IllegalArgumentException for a limit outside 1 to {@link #MAX_PAGE}, or a cursor that no page gave
     */
    public RowPage page(@Nullable String after, int limit, @Nullable String search) {
        if (limit < 1 || limit > MAX_PAGE) {
            throw new IllegalArgumentException("The limit is %d; use 1 to %d".formatted(limit, MAX_PAGE));
        }
        Trust.Verdict verdict = trust.verdict();
        RowPage page = verdict.whole() ? pages.read(after, limit, search == null ? "" : search) : null;
        if (page == null || !trust.stillHolds(verdict)) {
            throw new ViewRestoring(id);
        }
        return page;
    }

    /** For listeners; see {@link Row#of}. Never write to it. */
    public IMap<String, HazelcastJsonValue> map() {
        return map;
    }

    boolean isWhole() {
        return trust.verdict().whole();
    }
}
