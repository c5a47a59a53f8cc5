package dev.jetlane.sql;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.sql.HazelcastSqlException;
import com.hazelcast.sql.SqlResult;
import com.hazelcast.sql.SqlRow;
import com.hazelcast.sql.SqlService;
import dev.jetlane.internals.CheckedSelect;
import dev.jetlane.internals.SqlFailure;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs queries from one member. Thread-safe. */
public record SelectRunner(SqlService sql) {
    public static final int MAX_ROWS = 100_000;
    public static final Duration TIMEOUT = Duration.ofSeconds(60);

    private static final long MAX_CHARS = 16L << 20;
    private static final Duration SETTLING = Duration.ofSeconds(4);
    private static final String CHANGING = "The cluster is changing; try again";

    /** An interrupt cancels the query. Throws {@link Refused}. */
    public SqlTable run(CheckedSelect select, int limit) {
        return Waiting.retrying(
                refusal -> CHANGING.equals(refusal.getMessage()), SETTLING, () -> runOnce(select, limit));
    }

    private SqlTable runOnce(CheckedSelect select, int limit) {
        try (SqlResult result = sql.execute(select.statement(limit + 1).setTimeoutMillis(TIMEOUT.toMillis()))) {
            return read(result, limit);
        } catch (HazelcastSqlException e) {
            throw Thread.currentThread().isInterrupted() ? cancelled() : refusal(e);
        }
    }

    /** Like {@link #run}, but refuses an answer that it would have to cut short. */
    public SqlTable runWhole(CheckedSelect select) {
        SqlTable table = run(select, MAX_ROWS);
        if (table.truncated()) {
            throw Refused.tooLarge(
                    "The query gives more than %,d rows or %,d characters; narrow it, or use request.scan",
                    MAX_ROWS, MAX_CHARS);
        }
        return table;
    }

    private static SqlTable read(SqlResult result, int limit) {
        List<SqlTable.Column> columns = result.getRowMetadata().getColumns().stream()
                .map(column ->
                        new SqlTable.Column(column.getName(), column.getType().name()))
                .toList();
        var rows = new ArrayList<List<@Nullable Object>>();
        long chars = 0;
        for (SqlRow row : result) {
            if (rows.size() == limit || chars > MAX_CHARS) {
                return new SqlTable(columns, rows, true);
            }
            var values = new ArrayList<@Nullable Object>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                Object value = plain(row.getObject(i));
                chars += value instanceof String text ? text.length() + 8 : 8;
                values.add(value);
            }
            rows.add(values);
        }
        return new SqlTable(columns, rows, false);
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof HazelcastJsonValue json) {
            return json.getValue().strip();
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : value.toString();
    }

    private static Refused cancelled() {
        return Refused.timedOut("The query was cancelled, as its caller no longer waits");
    }

    private static Refused refusal(HazelcastSqlException failure) {
        return switch (SqlFailure.of(failure)) {
            case TIMED_OUT -> Refused.timedOut("The query took more than %d s", TIMEOUT.toSeconds());
            case BUSY -> Refused.unavailable("%s", failure.getMessage());
            case CLUSTER_CHANGED -> new Refused(Refused.Reason.UNAVAILABLE, CHANGING);
            case INVALID -> Refused.invalid("%s", failure.getMessage());
        };
    }
}
