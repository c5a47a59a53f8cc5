package dev.jetlane.engine.event;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Frame;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.binding.Unreadable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds the row that a record's key names. Producers write a key as plain text, or as JSON around it. */
final class RecordKeys {
    private final RecordCodec records;

    private final JsonReader<JsonNode> trees;

    RecordKeys(Binding binding) {
        trees = binding.rows(JsonNode.class);
        records = binding.records();
    }

    String text(SourceRecord record) {
        byte[] key = record.key();
        if (key == null) {
            throw new Unreadable("The record has no key");
        }
        return records.keyText(key);
    }

    /** The key as JSON text or a JSON object, less Kafka Connect's wrapper; null where it is neither. */
    @Nullable
    JsonNode json(SourceRecord record) {
        byte[] key = record.key();
        if (key == null || key.length == 0 || (key[0] != '"' && key[0] != '{' && !Frame.isFramed(key))) {
            return null;
        }
        try {
            JsonNode tree = trees.read(records.json(key));
            return tree.size() == 2 && tree.has("schema") && tree.has("payload") ? tree.get("payload") : tree;
        } catch (Unreadable plainText) {
            return null;
        }
    }

    /** The one value in a key; null where it has none, or several. */
    static @Nullable String onlyValue(JsonNode key) {
        JsonNode value = key.isObject() && key.size() == 1 ? key.iterator().next() : key;
        return value.isValueNode() && !value.isNull() ? value.asString() : null;
    }
}
