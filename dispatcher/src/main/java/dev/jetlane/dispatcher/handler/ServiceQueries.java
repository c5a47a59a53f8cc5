package dev.jetlane.dispatcher.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Page;
import dev.jetlane.api.Query;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.View;
import dev.jetlane.binding.FieldNames;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.RowFields;
import dev.jetlane.binding.index.FieldType;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.binding.index.RowQuery;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.ConcurrencyLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Reads many rows at once for one service version, by indexes or by SQL, and bounds how much of that runs. Thread-safe. */
final class ServiceQueries {
    private static final Set<String> PAGING = Set.of("limit", "after");
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final int WAITING = 128;

    private final ServiceReaders readers;
    private final Backend backend;
    private final Set<String> declared;
    private final ConcurrencyLimit statements;
    private final ConcurrencyLimit scans;
    private final Map<Class<?>, Predicate<String>> shownFields = new ConcurrentHashMap<>();

    ServiceQueries(String service, ServiceReaders readers, Backend backend, Set<String> declared) {
        this.readers = readers;
        this.backend = backend;
        this.declared = declared;
        statements = new ConcurrencyLimit("SQL queries of '%s'".formatted(service), 8, WAITING, PATIENCE);
        scans = new ConcurrencyLimit("scans of '%s'".formatted(service), 4, WAITING, PATIENCE);
    }

    /** What a handler asks for, with any of the view's indexes. */
    RowQuery asked(View<?> view, Query query, @Nullable String after, int limit) {
        readers.requireDeclared(view);
        var parameters = new TreeMap<String, String>();
        query.parameters().forEach((name, value) -> parameters.put(name, text(value)));
        return new RowQuery(backend.indexes(view.name()), parameters, after, limit);
    }

    /**
     * What a caller asks for. A field that the service's row type leaves out cannot be asked about. While a view has no index,
     * a parameter that names none of its fields is taken to be meant for something else.
     */
    RowQuery asked(View<?> view, Map<String, List<String>> url, @Nullable String after, int limit) {
        readers.requireDeclared(view);
        Predicate<String> shown = shownFields.computeIfAbsent(view.rowType(), this::fieldsOf);
        List<RowIndex> indexes = backend.indexes(view.name()).stream()
                .filter(index -> index.names().stream().allMatch(shown))
                .toList();
        var meant = new HashMap<>(url);
        meant.keySet()
                .removeIf(name ->
                        indexes.isEmpty() && !name.equals(RowQuery.SORT) && !shown.test(RowQuery.fieldOf(name)));
        return new RowQuery(indexes, callers(() -> RowQuery.parametersIn(meant, PAGING, indexes)), after, limit);
    }

    private Predicate<String> fieldsOf(Class<?> rowType) {
        RowFields fields = readers.binding.fieldsOf(rowType);
        Set<String> plain =
                fields.types().keySet().stream().map(FieldNames::plain).collect(Collectors.toSet());
        return name -> !fields.complete() || plain.contains(FieldNames.plain(name));
    }

    <R> Page<R> page(View<R> view, RowQuery query) {
        JsonReader<R> reader = readers.reader(view);
        return callers(() -> query.parameters().isEmpty()
                ? backend.page(view.name(), query.after(), query.limit(), reader)
                : backend.select(view.name(), new IndexPlan(query), reader));
    }

    /** Values and cursors come from the caller, so what is wrong with them is the caller's to mend. */
    private static <T> T callers(Supplier<T> work) {
        try {
            return work.get();
        } catch (Refused e) {
            throw e.reason() == Refused.Reason.INVALID ? Refusal.badRequest(String.valueOf(e.getMessage())) : e;
        }
    }

    ConcurrencyLimit.Turn turnToScan() {
        return scans.enter();
    }

    <R> Stream<R> scan(View<R> view) {
        return backend.scan(view.name(), readers.reader(view));
    }

    <R> List<R> sql(Class<R> type, String query, @Nullable Object[] parameters) {
        var bound = new ArrayList<@Nullable Object>();
        for (Object parameter : parameters) {
            bound.add(parameter == null ? null : bindable(parameter));
        }
        JsonReader<R> reader = readers.reader(type);
        return statements.run(() -> {
            Backend.SqlRows answer = backend.sql(query, bound, declared);
            return answer.rows().stream()
                    .map(row -> read(type, reader, answer.columns(), row))
                    .toList();
        });
    }

    /** An application's own classes must not reach the cluster, whose members could not read them. */
    private Object bindable(Object value) {
        FieldType type = value instanceof Enum ? FieldType.TEXT : FieldType.of(value.getClass());
        if (type == FieldType.ANY) {
            throw new IllegalArgumentException(
                    "A parameter is a %s; use a text, a number, a truth value, an enum constant or a time"
                            .formatted(value.getClass().getSimpleName()));
        }
        return type == FieldType.TEXT ? text(value) : value;
    }

    /** As a row would hold it. */
    private String text(Object value) {
        if (value instanceof Enum) {
            return JsonMapper.shared().readTree(readers.binding.json(value)).asString();
        }
        return value.toString();
    }

    @SuppressWarnings("NullAway") // A list of single values has a null for each NULL.
    private <R> R read(Class<R> type, JsonReader<R> reader, List<String> columns, List<@Nullable Object> row) {
        boolean single = type.isPrimitive() || FieldType.of(type) != FieldType.ANY;
        if (single && columns.size() != 1) {
            throw new IllegalArgumentException(
                    "The query gives the columns %s; select one, or read them into a record".formatted(columns));
        } else if (single) {
            return row.get(0) == null ? null : reader.read(readers.binding.json(row.get(0)));
        } else if (columns.equals(List.of("this"))) {
            return reader.read(String.valueOf(row.get(0)).getBytes(UTF_8));
        }
        var fields = new LinkedHashMap<String, @Nullable Object>();
        for (int i = 0; i < columns.size(); i++) {
            if (fields.containsKey(columns.get(i))) {
                throw new IllegalArgumentException(
                        "The query gives the column '%s' twice; rename one with AS".formatted(columns.get(i)));
            }
            fields.put(columns.get(i), row.get(i));
        }
        return reader.read(readers.binding.json(fields));
    }
}
