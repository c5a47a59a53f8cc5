package dev.jetlane.internals;

import com.hazelcast.config.IndexConfig;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.internal.monitor.impl.PerIndexStats;
import com.hazelcast.internal.serialization.InternalSerializationService;
import com.hazelcast.query.impl.CachedQueryEntry;
import com.hazelcast.query.impl.Index.OperationSource;
import com.hazelcast.query.impl.IndexCopyBehavior;
import com.hazelcast.query.impl.IndexImpl;
import com.hazelcast.query.impl.QueryableEntry;
import com.hazelcast.query.impl.getters.Extractors;
import dev.jetlane.binding.index.IndexKey;
import dev.jetlane.binding.index.RowIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hazelcast's sorted index of one member's part of a map, with its keys read by a {@link RowIndex}. Hazelcast's own reader of
 * JSON rounds decimals and takes times for text, and no custom extractor is given JSON.
 */
@SuppressWarnings("rawtypes") // Hazelcast declares the entries so.
final class JsonIndex extends IndexImpl {
    private final RowIndex definition;
    /** Also the lock of every change, so that a cursor opens between two changes. */
    private final List<IndexCursor> cursors = new ArrayList<>();

    /** An entry whose every attribute is its index key. */
    private final class Keyed extends CachedQueryEntry<Object, Object> {
        final IndexKey key;

        Keyed(CachedQueryEntry entry) {
            super(ss, entry.getKeyData(), entry.getValueData(), JsonIndex.this.extractors);
            key = definition.keyOf(entry.getValueData().toByteArray(), JsonValues.HEADER);
        }

        @Override
        public Object getAttributeValue(String attribute) {
            return key;
        }

        IndexCursor.Hit hit() {
            return new IndexCursor.Hit(key, getKeyData(), getValueData());
        }
    }

    JsonIndex(
            RowIndex definition,
            Node node,
            IndexConfig config,
            InternalSerializationService serialization,
            Extractors extractors,
            IndexCopyBehavior copying,
            PerIndexStats stats,
            int partitions,
            String map) {
        super(node, config, serialization, extractors, copying, stats, partitions, map);
        this.definition = definition;
    }

    RowIndex definition() {
        return definition;
    }

    @Override
    public void putEntry(
            CachedQueryEntry entry, @Nullable CachedQueryEntry before, QueryableEntry stored, OperationSource source) {
        var fresh = new Keyed(entry);
        Keyed old = before == null ? null : new Keyed(before);
        synchronized (cursors) {
            if (old != null && old.key.compareTo(fresh.key) == 0) {
                // An insertion replaces the row in one step. An update would take it out for a moment.
                super.putEntry(fresh, null, stored, source);
            } else {
                cursors.forEach(cursor -> cursor.moving(fresh.getKeyData(), old == null ? null : old.hit()));
                super.putEntry(fresh, old, stored, source);
            }
        }
    }

    @Override
    public void removeEntry(CachedQueryEntry entry, OperationSource source) {
        var old = new Keyed(entry);
        synchronized (cursors) {
            // The system removes whole partitions, which ends every cursor.
            if (source != OperationSource.SYSTEM) {
                cursors.forEach(cursor -> cursor.moving(old.getKeyData(), old.hit()));
            }
            super.removeEntry(old, source);
        }
    }

    void follow(IndexCursor cursor) {
        synchronized (cursors) {
            cursors.add(cursor);
        }
    }

    void forget(IndexCursor cursor) {
        synchronized (cursors) {
            cursors.remove(cursor);
        }
    }
}
