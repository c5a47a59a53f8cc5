package dev.jetlane.api;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Chooses and orders rows by indexed fields, for {@link Request#select(View, Query)}. Immutable. A value is a text, a number,
 * a truth value, an enum constant or a time.
 *
 * <pre>{@code
 * Query.where("customer", id).and("status", "open").descending("placedAt").limit(20)
 * }</pre>
 */
public final class Query {
    private static final int MAX_ROWS = 10_000;

    private final Map<String, Object> parameters;
    private final OptionalInt limit;

    private Query(Map<String, Object> parameters, OptionalInt limit) {
        this.parameters = parameters;
        this.limit = limit;
    }

    public static Query all() {
        return new Query(Map.of(), OptionalInt.empty());
    }

    public static Query where(String field, Object value) {
        return all().and(field, value);
    }

    public Query and(String field, Object value) {
        return with(field + ".eq", value);
    }

    public Query atLeast(String field, Object value) {
        return with(field + ".min", value);
    }

    public Query atMost(String field, Object value) {
        return with(field + ".max", value);
    }

    /** Rows with no value come first. */
    public Query ascending(String field) {
        return with("sort", field);
    }

    public Query descending(String field) {
        return with("sort", "-" + field);
    }

    /** The size of the page, in place of the caller's {@code limit}. */
    public Query limit(int rows) {
        if (rows < 1 || rows > MAX_ROWS) {
            throw new IllegalArgumentException("The limit is %d; use 1 to %d".formatted(rows, MAX_ROWS));
        }
        return new Query(parameters, OptionalInt.of(rows));
    }

    public OptionalInt limit() {
        return limit;
    }

    /** The conditions and the order, under the names that they have in a URL. */
    public Map<String, Object> parameters() {
        return parameters;
    }

    private Query with(String parameter, Object value) {
        var more = new HashMap<>(parameters);
        if (more.put(parameter, requireNonNull(value, parameter)) != null) {
            throw new IllegalArgumentException(
                    "The query has '%s' twice; give it once, or use request.sql".formatted(parameter));
        }
        return new Query(Map.copyOf(more), limit);
    }
}
