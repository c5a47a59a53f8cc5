package dev.jetlane.engine.operator;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.event.SourceRecord;
import java.nio.ByteBuffer;
import java.util.Map;

/** The stored form of a session's events, each an entry of its own so that it is written once. */
final class HeldEvents {
    private HeldEvents() {}

    static String name(Session session, int index) {
        return session.id() + "/" + index;
    }

    static byte[] write(SourceRecord record) {
        byte[] place = ByteBuffer.allocate(2 * Integer.BYTES + 2 * Long.BYTES)
                .putInt(record.epoch())
                .putInt(record.partition())
                .putLong(record.offset())
                .putLong(record.timestamp())
                .array();
        return Parts.pack(asList(place, record.key(), record.value(), Parts.of(record.item())));
    }

    static SourceRecord read(byte[] bytes) {
        var place = ByteBuffer.wrap(requireNonNull(Parts.get(bytes, 0)));
        return new SourceRecord(
                0,
                place.getInt(),
                place.getInt(),
                place.getLong(),
                place.getLong(),
                Parts.get(bytes, 1),
                Parts.get(bytes, 2),
                Map.of(),
                requireNonNull(Parts.text(bytes, 3)));
    }
}
