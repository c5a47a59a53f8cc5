package dev.jetlane.views.rows;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.partition.PartitionService;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.internals.JsonValues;
import dev.jetlane.views.exchange.ViewExchange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Puts committed rows in a view's map. Each call returns once the rows and their backups are written. Thread-safe. */
public final class RowWriter {
    private static final int CHUNK_BYTES = 256 << 10;

    private final IMap<String, Object> map;
    private final PartitionService partitions;
    private final ViewExchange exchange;
    private final RunFence.Run run;
    private final boolean hasBackups;

    public RowWriter(HazelcastInstance member, ViewExchange exchange, RunFence.Run run, boolean hasBackups) {
        this.map = member.getMap(run.map());
        this.partitions = member.getPartitionService();
        this.exchange = exchange;
        this.run = run;
        this.hasBackups = hasBackups;
    }

    /**
     * Writes rows that no reader has seen, by shard. A row can be read before its backup has it, so each chunk is announced
     * first: if the member that holds it is lost just then, readers still find it there.
     */
    public void writeNew(Map<Integer, List<Entry>> entries) throws InterruptedException, ExecutionException {
        var left = new HashMap<Integer, Iterator<Entry>>();
        entries.forEach((shard, changed) -> left.put(shard, changed.iterator()));
        left.values().removeIf(rest -> !rest.hasNext());
        while (!left.isEmpty()) {
            var chunks = new HashMap<String, RowBatch>();
            left.forEach((shard, rest) -> chunks.put(exchange.announcementKey(shard), chunk(rest)));
            if (hasBackups) {
                exchange.map().setAll(chunks);
            }
            put(chunks.values());
            left.values().removeIf(rest -> !rest.hasNext());
        }
    }

    /** Writes rows that were in the map, with their backups, before. */
    public void writeAgain(Stream<Entry> entries) throws InterruptedException, ExecutionException {
        for (Iterator<Entry> rest = entries.iterator(); rest.hasNext(); ) {
            put(List.of(chunk(rest)));
        }
    }

    /** Loads rows into a map that was empty when the job began, which is faster. */
    public void fill(Stream<Entry> entries) {
        for (Iterator<Entry> rest = entries.filter(entry -> entry.row() != null).iterator(); rest.hasNext(); ) {
            var values = new HashMap<String, Object>();
            chunk(rest).rows.forEach((key, row) -> values.put(key, JsonValues.wrap(row.bytes())));
            map.setAll(values);
        }
    }

    /** Says that the map has all of a shard's rows, with their backups. */
    public void withdrawAnnouncement(int shard) {
        exchange.map().delete(exchange.announcementKey(shard));
    }

    /** It reads every key. */
    public Set<String> keys() {
        return map.keySet();
    }

    private static RowBatch chunk(Iterator<Entry> rest) {
        var chunk = new RowBatch();
        for (int bytes = 0; bytes < CHUNK_BYTES && rest.hasNext(); ) {
            Entry entry = rest.next();
            chunk.rows.put(entry.key(), entry.row() == null ? RowBatch.DELETED : Row.afterHeader(entry.row()));
            bytes += entry.rowLength() + entry.key().length();
        }
        return chunk;
    }

    private void put(Collection<RowBatch> chunks) throws InterruptedException, ExecutionException {
        var byPartition = new HashMap<Integer, RowBatch>();
        for (RowBatch chunk : chunks) {
            chunk.rows.forEach((key, row) -> byPartition
                    .computeIfAbsent(partitions.getPartition(key).getPartitionId(), id -> new RowBatch())
                    .rows
                    .put(key, row));
        }
        var writes = new ArrayList<CompletableFuture<?>>();
        byPartition
                .values()
                .forEach(batch -> writes.add(map.submitToKeys(batch.rows.keySet(), new PutRows(batch, run))
                        .toCompletableFuture()));
        for (CompletableFuture<?> write : writes) {
            write.get();
        }
    }
}
