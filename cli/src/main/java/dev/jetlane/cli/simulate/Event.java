package dev.jetlane.cli.simulate;

import tools.jackson.databind.json.JsonMapper;

/** A record to publish. */
record Event(String topic, String key, byte[] value) {
    private static final JsonMapper JSON = new JsonMapper();

    static Event json(String topic, String key, Record value) {
        return new Event(topic, key, JSON.writeValueAsBytes(value));
    }
}
