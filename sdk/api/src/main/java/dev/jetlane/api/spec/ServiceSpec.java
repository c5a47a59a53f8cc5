package dev.jetlane.api.spec;

import dev.jetlane.api.Functions;
import dev.jetlane.api.View;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a service.
 *
 * @param reads every view that its handlers may read
 * @param keyed answers a GET with a key
 * @param get answers any other GET
 * @param eventTypes by a view's name, a space and a command's name, the event that a view of the same jar decides on
 */
public record ServiceSpec(
        String name,
        String version,
        List<View<?>> reads,
        @Nullable Keyed keyed,
        Functions.@Nullable Handler get,
        Functions.@Nullable Handler post,
        Functions.@Nullable Handler put,
        Functions.@Nullable Handler delete,
        boolean idempotentPost,
        boolean tokenRequired,
        Map<String, Class<?>> eventTypes) {

    /** A service that answers only GET and POST. */
    public ServiceSpec(
            String name,
            String version,
            List<View<?>> reads,
            @Nullable Keyed keyed,
            Functions.@Nullable Handler get,
            Functions.@Nullable Handler post,
            boolean idempotentPost,
            boolean tokenRequired) {
        this(name, version, reads, keyed, get, post, null, null, idempotentPost, tokenRequired, Map.of());
    }

    /** A handler whose rows are known from the key alone, so a batch of requests can fetch them together. */
    public sealed interface Keyed {}

    public record One<A>(View<A> view, Functions.RowHandler<A> handler) implements Keyed {}

    public record Two<A, B>(View<A> view, View<B> joined, Functions.JoinHandler<A, B> handler) implements Keyed {}
}
