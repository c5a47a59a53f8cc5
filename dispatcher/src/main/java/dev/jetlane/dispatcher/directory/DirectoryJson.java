package dev.jetlane.dispatcher.directory;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JSON form of this package's map entries: {@code {"format": 1, "value": …}}. */
final class DirectoryJson {
    private static final int FORMAT = 1;
    private static final JsonMapper JSON = JsonMapper.shared();

    private DirectoryJson() {}

    static String write(Object value) {
        return JSON.writeValueAsString(
                JSON.createObjectNode().put("format", FORMAT).putPOJO("value", value));
    }

    static <T> T read(String json, Class<T> type) {
        JsonNode entry = JSON.readTree(json);
        if (entry.path("format").asInt(0) != FORMAT) {
            throw new IllegalStateException("A %s has format %s, and this release reads %d; upgrade this process"
                    .formatted(type.getSimpleName(), entry.path("format"), FORMAT));
        }
        return JSON.treeToValue(entry.path("value"), type);
    }
}
