package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.binding.Binding;
import org.jspecify.annotations.Nullable;

/**
 * What a service answered.
 *
 * @param text the JSON, or the problem's detail where the status is 400 or more
 * @param next the cursor of the next page, for the query parameter {@code after}
 */
public record Answer(int status, String text, @Nullable String next) {
    /** Reads a successful answer; fails, with the problem's detail, on any other. */
    public <T> T as(Class<T> type) {
        if (status >= 400) {
            throw new AssertionError("The service answered %d: %s".formatted(status, text));
        }
        return new Binding().rows(type).read(text.getBytes(UTF_8));
    }
}
