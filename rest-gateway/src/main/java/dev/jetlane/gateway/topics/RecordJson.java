package dev.jetlane.gateway.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.messaging.JsonText;
import dev.jetlane.messaging.StoredEvent;
import dev.jetlane.messaging.client.Message;
import dev.jetlane.refusal.Refused;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.util.RawValue;

/** Writes records as JSON. A value that is itself a JSON object or array stands in place, byte for byte. */
enum RecordJson {
    /** Objects and arrays as JSON, other text as a string. */
    JSON,
    /** All text as a string. */
    TEXT;

    static RecordJson of(String values) {
        return switch (values) {
            case "json" -> JSON;
            case "text" -> TEXT;
            default -> throw Refused.invalid("'values' cannot be '%s'; use json or text", values);
        };
    }

    Map<String, @Nullable Object> of(Message message) {
        var json = new LinkedHashMap<String, @Nullable Object>();
        json.put("id", message.id());
        json.putAll(of(new StoredEvent(
                message.keyBytes(), message.valueBytes(), message.partition(), message.offset(), message.timestamp())));
        json.put("attempt", message.attempt());
        return json;
    }

    Map<String, @Nullable Object> of(StoredEvent event) {
        var json = new LinkedHashMap<String, @Nullable Object>();
        putBytes(json, "key", event.key(), event.keyBytes());
        String text = event.text();
        putBytes(json, "value", text, event.valueBytes());
        if (this == JSON && text != null && JsonText.isObjectOrArray(text)) {
            json.put("value", new RawValue(text));
        }
        json.put("partition", event.partition());
        json.put("offset", event.offset());
        json.put("timestamp", event.timestamp());
        return json;
    }

    /** Bytes that are not UTF-8 are given twice: as text with replacement marks, and exactly. */
    private static void putBytes(
            Map<String, @Nullable Object> json, String name, @Nullable String text, byte @Nullable [] bytes) {
        json.put(name, text);
        if (text != null && text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            json.put(name + "Base64", bytes);
        }
    }
}
