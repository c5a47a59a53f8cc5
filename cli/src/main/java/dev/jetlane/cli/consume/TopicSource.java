package dev.jetlane.cli.consume;

import dev.jetlane.cli.client.GatewayClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads a topic with no subscription, so it leaves nothing behind. */
final class TopicSource implements RecordSource {
    private final GatewayClient client;
    private final String path;
    private String position;

    TopicSource(GatewayClient client, String topic, String from) {
        this.client = client;
        this.path = RecordSource.topicPath(topic) + "/records?values=text&wait=5";
        this.position = "&from=" + GatewayClient.encode(from);
        client.get(RecordSource.topicPath(topic));
    }

    @Override
    public JsonNode next(int max) {
        JsonNode page = client.get(path + position + "&max=" + max);
        position = "&next=" + GatewayClient.encode(page.path("next").asString());
        return page.path("records");
    }

    @Override
    public JsonNode printed(JsonNode records) {
        return MissingNode.getInstance();
    }

    @Override
    public void close() {}
}
