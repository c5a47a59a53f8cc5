package dev.jetlane.views.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import com.hazelcast.partition.PartitionService;
import com.hazelcast.query.Predicates;
import dev.jetlane.binding.index.PageRows;
import dev.jetlane.refusal.Refused;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lists a map by cursor. A small map is listed in key order. Finding the next keys means reading all of them, so a large
 * one is listed a partition at a time, each in key order.
 */
final class Pages {
    private static final int SMALL = 20_000;
    private static final int WHOLE_MAP = -1;

    private final IMap<String, HazelcastJsonValue> map;
    private final PartitionService partitions;

    Pages(IMap<String, HazelcastJsonValue> map, PartitionService partitions) {
        this.map = map;
        this.partitions = partitions;
    }

    /** Keys are never empty, so the empty key stands for a partition's start. */
    private record Cursor(int partition, String key) {
        static Cursor parse(String text, int partitions) {
            try {
                String[] parts = new String(Base64.getUrlDecoder().decode(text), UTF_8).split(":", 2);
                int partition = Integer.parseInt(parts[0]);
                if (parts.length == 2 && partition >= WHOLE_MAP && partition < partitions) {
                    return new Cursor(partition, parts[1]);
                }
            } catch (IllegalArgumentException malformed) {
                // Refused below.
            }
            throw Refused.invalid("'after' is not a cursor; follow the Link header of the page before");
        }

        String text() {
            return Base64.getUrlEncoder().withoutPadding().encodeToString((partition + ":" + key).getBytes(UTF_8));
        }
    }

    RowPage read(@Nullable String after, int limit, String search) {
        int count = partitions.getPartitions().size();
        Cursor cursor =
                after != null ? Cursor.parse(after, count) : new Cursor(map.size() <= SMALL ? WHOLE_MAP : 0, "");
        var rows = new TreeMap<String, Row>();
        long bytes = 0;
        while (cursor != null && rows.size() < limit && bytes < PageRows.MAX_BYTES) {
            var query = new FirstRows(cursor.key(), limit - rows.size(), search);
            PageRows<String, Row> found = (cursor.partition() == WHOLE_MAP
                            ? map.aggregate(query)
                            : map.aggregate(
                                    query,
                                    Predicates.partitionPredicate(keyIn(cursor.partition()), Predicates.alwaysTrue())))
                    .page();
            rows.putAll(found.rows());
            bytes += found.bytes();
            if (found.hasMore()) {
                cursor = new Cursor(cursor.partition(), found.rows().lastKey());
                break;
            }
            boolean last = cursor.partition() == WHOLE_MAP || cursor.partition() == count - 1;
            cursor = last ? null : new Cursor(cursor.partition() + 1, "");
        }
        return new RowPage(List.copyOf(rows.entrySet()), cursor == null ? null : cursor.text());
    }

    private int keyIn(int partition) {
        int key = 0;
        while (partitions.getPartition(key).getPartitionId() != partition) {
            key++;
        }
        return key;
    }
}
