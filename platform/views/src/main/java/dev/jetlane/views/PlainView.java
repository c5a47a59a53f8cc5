package dev.jetlane.views;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.View;
import dev.jetlane.api.ViewBuilder;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.FieldNames;
import dev.jetlane.binding.Times;
import dev.jetlane.binding.Unreadable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** A latest-state view that needs no Java: its rows are the events themselves. */
public final class PlainView {
    private static final ObjectReader TREES = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Binding.MAX_NESTING)
                            .build())
                    .build())
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build()
            .reader();

    private PlainView() {}

    /** Fields are matched by name as events' fields are. A record with no value deletes its key's row. */
    public static ViewSpec<?, ?> of(
            String name, String version, String topic, String keyField, @Nullable String timeField) {
        Application plain = deployment -> {
            ViewBuilder<JsonNode, JsonNode> view = deployment
                    .view(View.named(name, JsonNode.class), version)
                    .from(topic, PlainView::parse)
                    .keyedBy(event -> field(event, keyField))
                    .deleteOnNull();
            if (timeField != null) {
                view.timedBy(event -> Times.parse(field(event, timeField), TimeRules.UNDECLARED));
            }
            view.latest();
        };
        return (ViewSpec<?, ?>) Deployment.of(List.of(plain), Map.of()).folds().get(0);
    }

    private static JsonNode parse(byte[] json) {
        try {
            JsonNode event = TREES.readTree(json);
            if (!event.isObject()) {
                throw new Unreadable("Expected a JSON object, in braces");
            }
            return event;
        } catch (JacksonException e) {
            throw new Unreadable("Not valid JSON: " + e.getOriginalMessage());
        }
    }

    private static String field(JsonNode event, String name) {
        JsonNode value = event.get(name);
        if (value == null) {
            String plain = FieldNames.plain(name);
            value = event.propertyStream()
                    .filter(field -> FieldNames.plain(field.getKey()).equals(plain))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
        }
        if (value == null || value.isNull() || !value.isValueNode()) {
            throw new Unreadable("Field '%s' is missing, or is not text or a number".formatted(name));
        }
        return value.asString();
    }
}
