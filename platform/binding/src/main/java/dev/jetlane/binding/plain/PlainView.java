package dev.jetlane.binding.plain;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.View;
import dev.jetlane.api.ViewBuilder;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonDecoder;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.NamedField;
import dev.jetlane.binding.Times;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.refusal.Refused;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A latest-state view that needs no Java: its rows are the events themselves. */
public final class PlainView {
    /** Of an event, at its top level, where each may become a column in SQL. */
    public static final int MAX_FIELDS = 1000;

    private static final JsonReader<JsonNode> TREES = new Binding().input(JsonNode.class, TimeRules.UNDECLARED);
    private static final Times.Remedies OPTIONS =
            new Times.Remedies("create the view with --zone", "create the view with --time-unit");

    private PlainView() {}

    /** Fields are matched by name as events' fields are. A record with no value deletes its key's row. */
    public static ViewSpec<?> of(
            String name, String version, String topic, String keyField, @Nullable String timeField, TimeRules times) {
        Application plain = deployment -> {
            ViewBuilder<JsonNode, JsonNode> view = deployment
                    .view(View.named(name, JsonNode.class), version)
                    .from(topic, (JsonDecoder<JsonNode>) PlainView::parse)
                    .keyedBy(NamedField.key(keyField)::in)
                    .deleteOnNull();
            if (timeField != null) {
                NamedField time = NamedField.time(timeField);
                view.timedBy(event -> Times.parse(time.in(event).strip(), times, OPTIONS));
            }
            view.latest();
        };
        return specOf(plain);
    }

    /** Its rows are those of the table that Debezium follows in this topic. */
    public static ViewSpec<?> ofTable(String name, String version, String topic) {
        return specOf(deployment ->
                deployment.view(View.named(name, JsonNode.class), version).fromDebezium(topic));
    }

    private static ViewSpec<?> specOf(Application application) {
        return (ViewSpec<?>)
                Deployment.of(List.of(application), Map.of()).folds().get(0);
    }

    /** Reads a user's word for a zone. */
    public static ZoneId zone(String name) {
        try {
            return ZoneId.of(name).normalized();
        } catch (DateTimeException e) {
            throw Refused.invalid("'%s' is not a zone; use one such as UTC, +01:00 or Europe/Paris", name);
        }
    }

    /** Reads a user's word for the unit of epoch times. */
    public static TimeUnit timeUnit(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "s", "seconds" -> TimeUnit.SECONDS;
            case "ms", "millis", "milliseconds" -> TimeUnit.MILLISECONDS;
            case "us", "micros", "microseconds" -> TimeUnit.MICROSECONDS;
            case "ns", "nanos", "nanoseconds" -> TimeUnit.NANOSECONDS;
            default ->
                throw Refused.invalid(
                        "'%s' is not a time unit; use seconds, milliseconds, microseconds or nanoseconds", name);
        };
    }

    private static JsonNode parse(byte[] json) {
        JsonNode event = TREES.read(json);
        if (!event.isObject()) {
            throw new Unreadable("Expected a JSON object, in braces");
        }
        requireFewFields(event);
        return event;
    }

    public static void requireFewFields(JsonNode event) {
        if (event.size() > MAX_FIELDS) {
            throw new Unreadable("The event has %d fields; the limit is %d. Put some in a nested object"
                    .formatted(event.size(), MAX_FIELDS));
        }
    }
}
