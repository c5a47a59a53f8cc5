package dev.jetlane.api;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows that answer as a JSON array, with a {@code Link} header to the page after {@code next} where there is one. */
public record Page<R>(List<R> rows, @Nullable String next) {
    public <T> Page<T> map(Function<? super R, T> change) {
        return new Page<>(rows.stream().map(change).toList(), next);
    }
}
