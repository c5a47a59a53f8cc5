package dev.jetlane.views;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.map.IMap;
import com.hazelcast.partition.PartitionService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Puts a shard's committed rows in the view's map. Each call returns once the rows and their backups are written. */
final class RowWriter {
    private static final int CHUNK_BYTES = 1 << 20;

    private final IMap<String, Object> map;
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
    void writeNew(int shard, Stream<Map.Entry<String, Row>> rows) throws InterruptedException, ExecutionException {
        write(rows, chunk -> board.announce(shard, chunk));
    }

    /** Writes rows that were in the map, with their backups, before. */
    void writeAgain(Stream<Map.Entry<String, Row>> rows) throws InterruptedException, ExecutionException {
        write(rows, chunk -> {});
    }

    /** Loads a shard into a map that was empty when the job began. With no stamps to compare, it is faster. */
    void fill(Map<String, Row> rows) {
        var chunk = new HashMap<String, Data>();
        int bytes = 0;
        for (Map.Entry<String, Row> next : rows.entrySet()) {
            Row row = next.getValue();
            if (!row.isDeleted()) {
                chunk.put(next.getKey(), row.toData());
                bytes += row.bytes().length;
            }
            if (bytes >= CHUNK_BYTES) {
                map.setAll(chunk);
                chunk.clear();
                bytes = 0;
            }
        }
        map.setAll(chunk);
    }

    private void write(Stream<Map.Entry<String, Row>> rows, Consumer<RowBatch> before)
            throws InterruptedException, ExecutionException {
        Iterator<Map.Entry<String, Row>> left = rows.iterator();
        while (left.hasNext()) {
            var chunk = new RowBatch();
            var byPartition = new HashMap<Integer, RowBatch>();
            for (int bytes = 0; bytes < CHUNK_BYTES && left.hasNext(); ) {
                Map.Entry<String, Row> next = left.next();
                String key = next.getKey();
                chunk.rows().put(key, next.getValue());
                byPartition
                        .computeIfAbsent(partitions.getPartition(key).getPartitionId(), id -> new RowBatch())
                        .rows()
                        .put(key, next.getValue());
                bytes += next.getValue().bytes().length + key.length();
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
