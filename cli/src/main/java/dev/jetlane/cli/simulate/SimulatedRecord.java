package dev.jetlane.cli.simulate;

import tools.jackson.databind.json.JsonMapper;

/** A record to publish. */
record SimulatedRecord(String topic, String key, byte[] value) {
    private static final JsonMapper JSON = new JsonMapper();

    static SimulatedRecord json(String topic, String key, Record value) {
        return new SimulatedRecord(topic, key, JSON.writeValueAsBytes(value));
    }
}
