package dev.jetlane.api;

import org.jspecify.annotations.Nullable;

/** An answer with a chosen success status. To refuse a request, throw a {@link Refusal}. */
public record Response(int status, @Nullable Object body) {
    public Response {
        if (status < 200 || status > 299) {
            throw new IllegalArgumentException("Status %d is no success; throw a Refusal instead".formatted(status));
        }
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
}
