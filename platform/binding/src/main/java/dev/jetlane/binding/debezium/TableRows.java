package dev.jetlane.binding.debezium;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.TargetType;
import dev.jetlane.binding.TimeEncoding;
import dev.jetlane.binding.Unreadable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.StringNode;

/** Makes a view's rows of a table's. Where a column cannot be known it says which setting mends that. Thread-safe. */
public final class TableRows {
    private static final Set<Class<?>> DECIMALS =
            Set.of(BigDecimal.class, double.class, Double.class, float.class, Float.class);
    private static final Pattern BASE64 =
            Pattern.compile("(?![0-9]*$)([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2}");
    private static final TimeEncoding DAYS = requireNonNull(TimeEncoding.named("date"));

    /** Up to the year 9999. */
    private static final long MAX_DAYS = 2_932_896;

    private final Binding binding;
    private final TargetType target;
    private final JsonReader<JsonNode> trees;
    private final JsonReader<?> rows;

    public TableRows(Class<?> rowType, TimeRules times, Binding binding) {
        this.binding = binding;
        this.target = TargetType.of(rowType);
        this.trees = binding.rows(JsonNode.class);
        this.rows = binding.input(rowType, times);
    }

    /** Throws {@link Unreadable} where the columns give no row. */
    public Object row(byte[] json) {
        JsonNode columns = trees.read(json);
        for (Map.Entry<String, JsonNode> column : columns.properties()) {
            TargetType field = target.field(column.getKey());
            if (target == TargetType.ANY || field != TargetType.ANY) {
                column.setValue(known(column.getKey(), column.getValue(), field));
            }
        }
        return target == TargetType.ANY ? columns : rows.read(binding.json(columns));
    }

    private static JsonNode known(String column, JsonNode value, TargetType field) {
        if (UnchangedColumns.isPlaceholder(value)) {
            throw new Unreadable(
                    ("The large column '%s' was not sent, and no earlier event under this key has it; set the table's"
                                    + " REPLICA IDENTITY FULL, or the connector's post.processors to ReselectColumnsPostProcessor")
                            .formatted(column));
        }
        Class<?> type = field.type();
        if (value instanceof ArrayNode list) {
            return list.arrayNode()
                    .addAll(list.valueStream()
                            .map(item -> known(column, item, field.element()))
                            .toList());
        }
        // A date has no other encoding than days.
        if (type == LocalDate.class && value.isInt() && Math.abs(value.longValue()) <= MAX_DAYS) {
            return StringNode.valueOf(DAYS.text(value.longValue()));
        }
        if (value.isNumber()
                && (Temporal.class.isAssignableFrom(type)
                        || TemporalAmount.class.isAssignableFrom(type)
                        || type == Date.class)) {
            throw new Unreadable(
                    ("The column '%s' is the number %s, and the event does not give its unit; set the connector's"
                                    + " value.converter.schemas.enable=true or time.precision.mode=isostring, or declare a number")
                            .formatted(column, value));
        }
        if (value.isString()
                && (DECIMALS.contains(type) || field.isWholeNumber())
                && value.stringValue().length() < 600
                && BASE64.matcher(value.stringValue()).matches()) {
            throw new Unreadable(
                    ("The column '%s' is a decimal in Base64, and the event does not give its scale; set the connector's"
                                    + " decimal.handling.mode=string or value.converter.schemas.enable=true")
                            .formatted(column));
        }
        return value;
    }
}
