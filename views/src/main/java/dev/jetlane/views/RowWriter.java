package dev.jetlane.views;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import com.hazelcast.partition.PartitionService;
import dev.jetlane.views.fold.Change;
import dev.jetlane.views.fold.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** Puts a shard's committed rows in the view's map. Each call returns once the rows and their backups are written. */
final class RowWriter {
    private static final int CHUNK_BYTES = 1 << 20;

    private final IMap<String, HazelcastJsonValue> map;
    private final PartitionService partitions;
    private final Board board;

    RowWriter(HazelcastInstance member, ViewId id, Board board) {
        this.map = member.getMap(id.mapName());
        this.partitions = member.getPartitionService();
        this.board = board;
    }

    /**
     * Writes rows that no reader has seen. A row can be read before its backup has it, so each chunk is announced first:
     * if the member that holds it is lost just then, readers still find it on the board.
     */
    void writeNew(int shard, Collection<Change> changes, long stamp) throws InterruptedException, ExecutionException {
        write(changes, stamp, chunk -> board.announce(shard, chunk));
    }

    /** Writes rows that were in the map, with their backups, before. */
    void writeAgain(Collection<Change> changes, long stamp) throws InterruptedException, ExecutionException {
        write(changes, stamp, chunk -> {});
    }

    /** Loads a shard into a map that was empty when the job began. With no stamps to compare, it is faster. */
    void fill(Collection<Change> changes) {
        var chunk = new HashMap<String, HazelcastJsonValue>();
        int bytes = 0;
        for (Change change : changes) {
            byte[] entry = change.entry();
            if (entry == null || !Entry.row(entry).hasRemaining()) {
                continue;
            }
            chunk.put(change.key(), Row.of(Entry.row(entry), Entry.stamp(entry)).toValue());
            bytes += entry.length;
            if (bytes >= CHUNK_BYTES) {
                map.setAll(chunk);
                chunk.clear();
                bytes = 0;
            }
        }
        map.setAll(chunk);
    }

    private void write(Collection<Change> changes, long stamp, Consumer<RowBatch> before)
            throws InterruptedException, ExecutionException {
        Iterator<Change> left = changes.iterator();
        while (left.hasNext()) {
            var chunk = new RowBatch();
            var byPartition = new HashMap<Integer, RowBatch>();
            for (int bytes = 0; bytes < CHUNK_BYTES && left.hasNext(); ) {
                Change change = left.next();
                byte[] entry = change.entry();
                Row row = entry == null ? Row.deleted(stamp) : Row.of(Entry.row(entry), Entry.stamp(entry));
                chunk.rows().put(change.key(), row);
                byPartition
                        .computeIfAbsent(partitions.getPartition(change.key()).getPartitionId(), id -> new RowBatch())
                        .rows()
                        .put(change.key(), row);
                bytes += row.bytes().length + change.key().length();
            }
            before.accept(chunk);
            var writes = new ArrayList<CompletableFuture<?>>();
            byPartition
                    .values()
                    .forEach(batch -> writes.add(
                            map.submitToKeys(batch.rows().keySet(), batch).toCompletableFuture()));
            for (CompletableFuture<?> write : writes) {
                write.get();
            }
        }
    }
}
