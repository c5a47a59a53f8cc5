package dev.jetlane.messaging;

import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A publish that carries an idempotency key.
 *
 * @param name the topic and the key together, since a key counts for one topic
 * @param checksum tells a retry from a key that was used again for other events
 */
record IdempotentPublish(String name, String topic, List<Event> events, long checksum) {
    static IdempotentPublish of(String topic, String idempotencyKey, List<Event> events) {
        var checksum = new CRC32C();
        for (Event event : events) {
            add(checksum, event.keyBytes());
            add(checksum, event.value());
        }
        return new IdempotentPublish(topic + ":" + idempotencyKey, topic, events, checksum.getValue());
    }

    int slot() {
        return Math.floorMod(name.hashCode(), ReceiptLog.SLOTS);
    }

    private static void add(CRC32C checksum, byte @Nullable [] bytes) {
        if (bytes != null) {
            checksum.update(bytes);
        }
        checksum.update(0);
    }
}
