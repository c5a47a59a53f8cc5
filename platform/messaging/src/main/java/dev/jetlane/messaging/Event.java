package dev.jetlane.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.refusal.Refused;
import org.jspecify.annotations.Nullable;

/**
 * A record to publish. Events with a key go to the partition that any Kafka producer would choose for it. Events with
 * none go to partition 0, so that they keep their order.
 *
 * @param value null marks the key as deleted
 */
public record Event(@Nullable String key, byte @Nullable [] value) {
    public static final int MAX_KEY_BYTES = 1024;
    public static final int MAX_VALUE_BYTES = 1_000_000;

    public Event {
        if (value != null && value.length > MAX_VALUE_BYTES) {
            throw tooLarge("event", value.length, MAX_VALUE_BYTES);
        }
        // A char takes at most three bytes, so short keys need no encoding here.
        if (key != null && key.length() > MAX_KEY_BYTES / 3 && key.getBytes(UTF_8).length > MAX_KEY_BYTES) {
            throw tooLarge("key", key.getBytes(UTF_8).length, MAX_KEY_BYTES);
        }
    }

    @SuppressWarnings("NullAway") // It misses the annotation on an array in a compact constructor.
    public static Event tombstone(String key) {
        return new Event(key, null);
    }

    public static Event ofText(@Nullable String key, String value) {
        return new Event(key, value.getBytes(UTF_8));
    }

    byte @Nullable [] keyBytes() {
        return key == null ? null : key.getBytes(UTF_8);
    }

    private static Refused tooLarge(String what, int bytes, int limit) {
        return Refused.tooLarge("The %s has %d bytes; the limit is %d", what, bytes, limit);
    }
}
