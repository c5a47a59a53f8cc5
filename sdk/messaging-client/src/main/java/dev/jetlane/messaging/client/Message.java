package dev.jetlane.messaging.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One delivery of a record.
 *
 * @param id names this delivery; the record gets another id if it is delivered again
 * @param attempt 1 at first, and one more after each negative acknowledgement or lapsed lease
 * @param timestamp the record's, in epoch milliseconds
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Message(
        String id,
        byte @Nullable [] keyBytes,
        byte @Nullable [] valueBytes,
        int attempt,
        int partition,
        long offset,
        long timestamp) {
    /** The key as UTF-8 text, or null where the record has none. */
    public @Nullable String key() {
        return keyBytes == null ? null : new String(keyBytes, UTF_8);
    }

    /** The value as UTF-8 text, or null where the record has none. */
    public @Nullable String text() {
        return valueBytes == null ? null : new String(valueBytes, UTF_8);
    }

    /** Reads the value as JSON, and throws where it is missing or does not fit the type. */
    public <T> T json(Class<T> type) {
        return JsonMapper.shared().readValue(requireNonNull(valueBytes, "The record has no value"), type);
    }
}
