package dev.jetlane.internals;

import com.hazelcast.sql.SqlExpectedResultType;
import com.hazelcast.sql.SqlStatement;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query that {@link SelectGuard} has let through.
 *
 * @param views those that it reads
 * @param skipped no fewer than the rows that its OFFSET skips
 * @param fetched no fewer than the rows that its LIMIT gives
 */
public record CheckedSelect(
        String query, List<@Nullable Object> parameters, Set<String> views, long skipped, long fetched)
        implements Serializable {
    /** For a caller that reads no more than this many rows, so that a sort need not keep the rest. */
    public SqlStatement statement(int rows) {
        return new SqlStatement(QueryBounds.sortingFirst(skipped + Math.max(1, Math.min(rows, fetched)), query))
                .setParameters(parameters)
                .setExpectedResultType(SqlExpectedResultType.ROWS);
    }
}
