package dev.jetlane.sql;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a query. Truncated where there were more rows than the limit, or than fit. */
public record SqlTable(List<Column> columns, List<List<@Nullable Object>> rows, boolean truncated)
        implements Serializable {
    public record Column(String name, String type) implements Serializable {}

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }
}
