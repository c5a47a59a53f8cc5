package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.binding.Binding;
import dev.jetlane.dispatcher.message.Reply;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a service answered.
 *
 * @param text the JSON, or the problem's detail where the status is 400 or more
 * @param next the cursor of the next page, for the query parameter {@code after}
 * @param headers those that the handler set, by name in any letter case
 */
public record Answer(int status, String text, @Nullable String next, Map<String, String> headers) {
    public Answer(int status, String text, @Nullable String next) {
        this(status, text, next, Map.of());
    }

    static Answer of(Reply reply) {
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; reply.isSuccess() && i < reply.headers().size(); i += 2) {
            headers.put(reply.headers().get(i), reply.headers().get(i + 1));
        }
        return new Answer(reply.status(), reply.text(), reply.next(), Collections.unmodifiableMap(headers));
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    /** Reads a successful answer; fails, with the problem's detail, on any other. */
    public <T> T as(Class<T> type) {
        if (status >= 400) {
            throw new AssertionError("The service answered %d: %s".formatted(status, text));
        }
        return new Binding().rows(type).read(text.getBytes(UTF_8));
    }
}
