package dev.jetlane.cluster.sql;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.sql.HazelcastSqlException;
import com.hazelcast.sql.SqlExpectedResultType;
import com.hazelcast.sql.SqlResult;
import com.hazelcast.sql.SqlRow;
import com.hazelcast.sql.SqlStatement;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.views.RevisionBarrier;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.internals.SelectGuard;
import dev.jetlane.internals.SqlFailure;
import dev.jetlane.refusal.Refused;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a SELECT over views. Thread-safe. */
public record ViewQueries(HazelcastInstance hazelcast, Control control, ViewCatalog views) {
    public static final int DEFAULT_ROWS = 10_000;

    private static final int MAX_ROWS = 100_000;
    private static final long MAX_CHARS = 16L << 20;
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    public record Column(String name, String type) {}

    /** Truncated where there were more rows than the limit, or than fit. */
    public record Table(List<Column> columns, List<List<@Nullable Object>> rows, boolean truncated) {}

    public Table select(String query, int limit) {
        return select(query, limit, view -> true);
    }

    /** Refused as forbidden where the query, or any subquery, reads a view that is not readable. */
    public Table select(String query, int limit, Predicate<String> readable) {
        if (limit < 1 || limit > MAX_ROWS) {
            throw Refused.invalid("The limit is %d; use 1 to %d", limit, MAX_ROWS);
        }
        for (String view :
                SelectGuard.check(query, control.state().all(ActiveVersion.ALL).keySet(), readable)) {
            if (!views.isRestored(views.find(view, null))) {
                throw Refused.unavailable("The view '%s' is restoring; try again shortly", view);
            }
        }
        RevisionBarrier.await(new Members(hazelcast), control.state().revision());
        var statement = new SqlStatement(query)
                .setExpectedResultType(SqlExpectedResultType.ROWS)
                .setCursorBufferSize(Math.min(limit + 1, 1000))
                .setTimeoutMillis(TIMEOUT.toMillis());
        try (SqlResult result = hazelcast.getSql().execute(statement)) {
            return read(result, limit);
        } catch (HazelcastSqlException e) {
            throw refusal(e);
        }
    }

    private static Table read(SqlResult result, int limit) {
        List<Column> columns = result.getRowMetadata().getColumns().stream()
                .map(column -> new Column(column.getName(), column.getType().name()))
                .toList();
        var rows = new ArrayList<List<@Nullable Object>>();
        long chars = 0;
        for (SqlRow row : result) {
            if (rows.size() == limit || chars > MAX_CHARS) {
                return new Table(columns, rows, true);
            }
            var values = new ArrayList<@Nullable Object>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                Object value = plain(row.getObject(i));
                chars += value instanceof String text ? text.length() + 8 : 8;
                values.add(value);
            }
            rows.add(values);
        }
        return new Table(columns, rows, false);
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof HazelcastJsonValue json) {
            return json.getValue().strip();
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : value.toString();
    }

    private static Refused refusal(HazelcastSqlException failure) {
        return switch (SqlFailure.of(failure)) {
            case TIMED_OUT -> Refused.timedOut("The query took more than %d s", TIMEOUT.toSeconds());
            case CLUSTER_CHANGED -> Refused.unavailable("The cluster is changing; try again");
            case INVALID -> Refused.invalid("%s", failure.getMessage());
        };
    }
}
