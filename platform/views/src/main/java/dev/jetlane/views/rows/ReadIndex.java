package dev.jetlane.views.rows;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.PageRows;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.binding.index.RowPosition;
import dev.jetlane.binding.index.RowQuery;
import dev.jetlane.internals.IndexCursor;
import dev.jetlane.internals.JsonIndexes;
import dev.jetlane.internals.JsonValues;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.ConcurrencyLimit;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one member's part of a page from its index. */
final class ReadIndex implements Callable<MemberRows>, DataSerializable, HazelcastInstanceAware {
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** A read that looks at more rows than it gives, by this many, is a long one. */
    private static final int SHORT_READ = 5_000;

    private static final ConcurrencyLimit LONG_READS =
            new ConcurrencyLimit("queries that their index does not narrow", 2, 16, Duration.ofSeconds(2));

    private String map = "";
    private @Nullable IndexPlan plan;
    private @Nullable HazelcastInstance member;

    ReadIndex() {}

    ReadIndex(String map, IndexPlan plan) {
        this.map = map;
        this.plan = plan;
    }

    @Override
    public void setHazelcastInstance(HazelcastInstance instance) {
        member = instance;
    }

    @Override
    public MemberRows call() {
        return on(requireNonNull(member));
    }

    MemberRows on(HazelcastInstance here) {
        IndexPlan chosen = requireNonNull(plan);
        var found = new MemberRows();
        try (IndexCursor cursor = new JsonIndexes(here, map)
                .open(chosen.index(), chosen.range(), chosen.isDescending(), chosen.resumesAfter())
                .orElse(null)) {
            if (cursor != null) {
                long deadline = System.nanoTime() + TIMEOUT.toNanos();
                PageRows<RowPosition, Row> page = chosen.page(Row::length);
                if (!fill(page, cursor, chosen, SHORT_READ + chosen.query().limit())) {
                    LONG_READS.run(() -> fillBy(deadline, page, cursor, chosen));
                }
                page.rows().forEach((position, row) -> found.rows.put(position.key(), row));
                found.more = page.hasMore();
                found.partitions = cursor.partitions();
            }
        } catch (Refused e) {
            found.refusal = e;
        }
        return found;
    }

    private static boolean fillBy(long deadline, PageRows<RowPosition, Row> page, IndexCursor cursor, IndexPlan plan) {
        while (!fill(page, cursor, plan, SHORT_READ)) {
            if (System.nanoTime() - deadline >= 0) {
                throw Refused.timedOut(
                        "The query read the index %s for %d s; add one on all of its fields, with the sorted one last",
                        plan.index(), TIMEOUT.toSeconds());
            }
        }
        return true;
    }

    /** Looks at up to so many rows, and returns whether the page is done. */
    private static boolean fill(PageRows<RowPosition, Row> page, IndexCursor cursor, IndexPlan plan, int rows) {
        boolean inOrder = plan.isInOrder();
        for (int i = 0; i < rows; i++) {
            IndexCursor.Hit hit = inOrder && page.hasMore() ? null : cursor.next();
            if (hit == null) {
                return true;
            }
            RowPosition position = plan.place(hit.key(), hit.bytes(), JsonValues.HEADER);
            if (position != null) {
                page.add(position, Row.afterHeader(hit.bytes()));
            }
        }
        return false;
    }

    /** The query travels, and gets the same plan where it arrives. */
    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        RowQuery query = requireNonNull(plan).query();
        out.writeString(map);
        out.writeStringArray(query.indexes().stream().map(RowIndex::id).toArray(String[]::new));
        out.writeObject(new HashMap<>(query.parameters()));
        out.writeString(query.after());
        out.writeInt(query.limit());
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        map = requireNonNull(in.readString());
        List<RowIndex> indexes = Stream.of(requireNonNull(in.readStringArray()))
                .map(id -> RowIndex.withId(id).orElseThrow())
                .toList();
        Map<String, String> parameters = requireNonNull(in.readObject());
        plan = new IndexPlan(new RowQuery(indexes, new TreeMap<>(parameters), in.readString(), in.readInt()));
    }
}
