package dev.jetlane.views.rows;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows in key order, and the cursor of the next page where there is one. */
public record RowPage(
        List<Map.Entry<String, Row>> rows, @Nullable String next) {}
