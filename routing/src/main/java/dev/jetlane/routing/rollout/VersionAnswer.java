package dev.jetlane.routing.rollout;

import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/** What one version said to one request. Only a successful answer has a body worth comparing. */
public record VersionAnswer(int status, JsonNode body) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    public static VersionAnswer of(int status, byte[] json) {
        return new VersionAnswer(status, status < 400 ? JSON.readTree(json) : MissingNode.getInstance());
    }

    public static VersionAnswer ofText(int status, String text) {
        return new VersionAnswer(status, status < 400 ? StringNode.valueOf(text) : MissingNode.getInstance());
    }

    boolean isError() {
        return status >= 500;
    }
}
