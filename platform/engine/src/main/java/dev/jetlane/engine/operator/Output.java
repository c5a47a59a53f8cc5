package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record to publish in the same commit as the state that it came from.
 *
 * @param timestamp null for the moment of sending
 */
public record Output(
        String topic,
        @Nullable String key,
        byte @Nullable [] value,
        Map<String, String> headers,
        @Nullable Long timestamp) {
    private static final int MAX_BYTES = 1_000_000;

    public Output(String topic, @Nullable String key, byte @Nullable [] value, Map<String, String> headers) {
        this(topic, key, value, headers, null);
    }

    /** The value in the topic's registered schema, where it has one. Refuses a key or a value that does not fit. */
    static byte[] valueFor(String topic, @Nullable String key, Object value, Binding binding) {
        var unused = binding.records().writeKey(topic, key);
        return requireFit(requireNonNull(binding.records().writeValue(topic, binding.recordValue(value))));
    }

    /** Refuses a value that a user's topic would. */
    static byte[] requireFit(byte[] value) {
        if (value.length > MAX_BYTES) {
            throw new Unreadable(
                    "The record to publish has %d bytes; the limit is %d".formatted(value.length, MAX_BYTES));
        }
        return value;
    }
}
