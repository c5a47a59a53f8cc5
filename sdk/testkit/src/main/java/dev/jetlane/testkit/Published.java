package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.binding.Binding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A record that the test, a handler or a window has published. */
public record Published(@Nullable String key, String text, Instant time) {
    public <T> T as(Class<T> type) {
        return new Binding().rows(type).read(text.getBytes(UTF_8));
    }
}
