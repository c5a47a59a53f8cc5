package dev.jetlane.cli.consume;

import dev.jetlane.cli.client.GatewayClient;
import tools.jackson.databind.JsonNode;

/** Where {@code consume} gets its records. Making one fails at once where no gateway answers. */
interface RecordSource extends AutoCloseable {
    /** An array of up to this many records, with their values as text; empty after a short wait. */
    JsonNode next(int max);

    /** Says that these records have been written out, and returns the gateway's answer, if any. */
    JsonNode printed(JsonNode records);

    @Override
    void close();

    static String topicPath(String topic) {
        return "/api/topics/" + GatewayClient.encode(topic);
    }

    static String subscriptionPath(String topic, String name) {
        return topicPath(topic) + "/subscriptions/" + GatewayClient.encode(name);
    }
}
