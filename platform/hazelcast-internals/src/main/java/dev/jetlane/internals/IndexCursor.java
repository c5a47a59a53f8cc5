package dev.jetlane.internals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.serialization.Data;
import com.hazelcast.query.impl.GlobalIndexPartitionTracker.PartitionStamp;
import com.hazelcast.query.impl.IndexKeyEntries;
import com.hazelcast.query.impl.QueryableEntry;
import dev.jetlane.binding.index.IndexKey;
import dev.jetlane.binding.index.IndexKey.Range;
import dev.jetlane.refusal.Refused;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads stretches of one member's index in order. Every row that was there when it opened comes exactly once, at the place
 * that it had then, however rows change meanwhile; Hazelcast's own iterator misses or repeats one that moves. It holds up no
 * writer. One thread at a time may read it.
 */
@SuppressWarnings("rawtypes") // Hazelcast declares the entries so.
public final class IndexCursor implements AutoCloseable {
    private static final String CHANGING =
            "An index is being built, or its rows are moving between members; try again shortly";
    private static final Comparator<Hit> ASCENDING =
            Comparator.comparing(Hit::at).thenComparing(hit -> hit.keyData.toByteArray(), Arrays::compare);

    private final JsonIndex index;
    private final PartitionStamp stamp;
    private final List<Range> ranges;
    private final boolean descending;
    private final Comparator<Hit> order;
    private final @Nullable Data resumeAfter;
    private final Iterator<Range> rangesLeft;
    private Iterator<IndexKeyEntries> groups = Collections.emptyIterator();
    private Iterator<QueryableEntry> entries = Collections.emptyIterator();
    private @Nullable IndexKey group;
    private @Nullable Hit fetched;

    // Writers use these three too, under this object's lock.
    private final Set<Data> moved = new HashSet<>();
    /** Rows that moved before they were reached, as they were. */
    private final NavigableSet<Hit> displaced;

    private @Nullable Hit last;

    /** One row. */
    public static final class Hit {
        private final IndexKey at;
        final Data keyData;
        final Data valueData;

        Hit(IndexKey at, Data keyData, Data valueData) {
            this.at = at;
            this.keyData = keyData;
            this.valueData = valueData;
        }

        private IndexKey at() {
            return at;
        }

        public String key() {
            byte[] bytes = keyData.toByteArray();
            return new String(bytes, JsonValues.HEADER, bytes.length - JsonValues.HEADER, UTF_8);
        }

        /** {@link JsonValues#HEADER} bytes and then the JSON. Do not change them. */
        public byte[] bytes() {
            return valueData.toByteArray();
        }
    }

    /** The ranges are apart, and in the order of reading. */
    IndexCursor(JsonIndex index, List<Range> ranges, boolean descending, @Nullable Data resumeAfter) {
        PartitionStamp found = index.getPartitionStamp();
        if (found == null) {
            throw changing();
        }
        this.index = index;
        this.stamp = found;
        this.ranges = ranges;
        this.descending = descending;
        this.resumeAfter = resumeAfter;
        order = descending ? ASCENDING.reversed() : ASCENDING;
        displaced = new TreeSet<>(order);
        rangesLeft = ranges.iterator();
        index.follow(this);
    }

    public static Refused changing() {
        return new Refused(Refused.Reason.UNAVAILABLE, CHANGING);
    }

    public static boolean isChanging(Refused refusal) {
        return CHANGING.equals(refusal.getMessage());
    }

    /** The partitions whose rows it reads. */
    public BitSet partitions() {
        var partitions = new BitSet();
        stamp.partitions.forEach(partitions::set);
        return partitions;
    }

    /** Null at the end. Throws {@link Refused} as unavailable where partitions have come or gone. */
    public @Nullable Hit next() {
        while (true) {
            // Fetched first: a row that the iterator has just missed is among the displaced by now.
            Hit hit = fetched != null ? fetched : fetch();
            fetched = null;
            if (!index.validatePartitionStamp(stamp.stamp)) {
                throw changing();
            }
            synchronized (this) {
                if (!displaced.isEmpty() && (hit == null || order.compare(displaced.first(), hit) <= 0)) {
                    fetched = hit;
                    last = displaced.pollFirst();
                    return last;
                } else if (hit == null) {
                    return null;
                } else if (!moved.contains(hit.keyData)) {
                    last = hit;
                    return hit;
                }
            }
        }
    }

    private @Nullable Hit fetch() {
        while (!entries.hasNext()) {
            if (groups.hasNext()) {
                IndexKeyEntries next = groups.next();
                group = (IndexKey) next.getIndexKey();
                entries = next.getEntries();
            } else if (rangesLeft.hasNext()) {
                Range range = rangesLeft.next();
                groups = index.getSqlRecordIteratorBatch(range.from(), true, range.to(), true, descending, resumeAfter);
            } else {
                return null;
            }
        }
        QueryableEntry entry = entries.next();
        return new Hit(requireNonNull(group), entry.getKeyData(), entry.getValueData());
    }

    /** Called before a row comes, goes or changes its place. */
    synchronized void moving(Data key, @Nullable Hit old) {
        if (moved.add(key)
                && old != null
                && (last == null || order.compare(old, last) > 0)
                && ranges.stream().anyMatch(range -> range.contains(old.at))) {
            displaced.add(old);
        }
    }

    @Override
    public void close() {
        index.forget(this);
    }
}
