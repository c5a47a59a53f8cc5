package dev.jetlane.gateway.stored;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Unpacks a broker's data folder as if the broker had stopped a moment ago, so that retention finds nothing to remove.
 * Only the timestamps in the headers of Kafka's record batches move; keys, values and offsets stay as they were written.
 */
final class StoredBroker {
    // Where the fields of a batch's header begin.
    private static final int LENGTH = 8;
    private static final int CHECKSUM = 17;
    private static final int ATTRIBUTES = 21;
    private static final int FIRST_TIMESTAMP = 27;
    private static final int MAX_TIMESTAMP = 35;

    private StoredBroker() {}

    static void unpack(Path archive, Path folder) throws IOException {
        var files = new HashMap<String, byte[]>();
        try (var zip = new ZipInputStream(Files.newInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.put(entry.getName(), zip.readAllBytes());
            }
        }
        List<ByteBuffer> batches = files.entrySet().stream()
                .filter(file -> file.getKey().endsWith(".log"))
                .flatMap(file -> batches(file.getValue()).stream())
                .toList();
        long stopped = batches.stream()
                .mapToLong(batch -> batch.getLong(MAX_TIMESTAMP))
                .max()
                .orElseThrow();
        long age = System.currentTimeMillis() - stopped;
        batches.forEach(batch -> postpone(batch, age));

        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
    }

    private static List<ByteBuffer> batches(byte[] segment) {
        var batches = new ArrayList<ByteBuffer>();
        var all = ByteBuffer.wrap(segment);
        for (int start = 0; start < segment.length; ) {
            int size = LENGTH + Integer.BYTES + all.getInt(start + LENGTH);
            batches.add(all.slice(start, size));
            start += size;
        }
        return batches;
    }

    private static void postpone(ByteBuffer batch, long millis) {
        batch.putLong(FIRST_TIMESTAMP, batch.getLong(FIRST_TIMESTAMP) + millis);
        batch.putLong(MAX_TIMESTAMP, batch.getLong(MAX_TIMESTAMP) + millis);
        var checksum = new CRC32C();
        checksum.update(batch.duplicate().position(ATTRIBUTES));
        batch.putInt(CHECKSUM, (int) checksum.getValue());
    }
}
