package dev.jetlane.api;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An answer with a chosen success status and headers. To refuse a request, throw a {@link Refusal}. */
public record Response(int status, @Nullable Object body, Map<String, String> headers) {
    public Response {
        if (status < 200 || status > 299) {
            throw new IllegalArgumentException("Status %d is no success; throw a Refusal instead".formatted(status));
        }
        headers = ReplyHeaders.checked(headers);
    }

    public Response(int status, @Nullable Object body) {
        this(status, body, Map.of());
    }

    public static Response ok(Object body) {
        return new Response(200, body);
    }

    public static Response created(Object body) {
        return new Response(201, body);
    }

    public static Response accepted(Object body) {
        return new Response(202, body);
    }

    public static Response noContent() {
        return new Response(204, null);
    }

    /**
     * A copy with this header, in place of any of that name. Whatever in the value is not printable ASCII, line breaks
     * included, is percent-encoded as UTF-8.
     *
     * @throws IllegalArgumentException for a header that is the gateway's, such as {@code Content-Type}, {@code
     *     Set-Cookie} or {@code Access-Control-Allow-Origin}, and past 4,096 characters in all
     */
    public Response withHeader(String name, String value) {
        var more = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        more.putAll(headers);
        more.put(name, value);
        return new Response(status, body, more);
    }
}
