package dev.jetlane.api;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.api.spec.ViewSpec;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Declares one version of a service. Handlers may run on several threads at once. A GET may be run more than once, and
 * copied to a candidate version, so it should change nothing.
 */
public final class ServiceBuilder {
    private final String name;
    private final String version;
    private final Set<View<?>> reads = new LinkedHashSet<>();
    private ServiceSpec.@Nullable Keyed keyed;
    private Functions.@Nullable Handler get;
    private Functions.@Nullable Handler post;
    private Functions.@Nullable Handler put;
    private Functions.@Nullable Handler delete;
    private boolean idempotent;
    private boolean tokenRequired;

    ServiceBuilder(String name, String version) {
        this.name = name;
        this.version = version;
    }

    /** Refuses callers that have neither a token that may call this service, nor a signed-in user's access token. */
    public ServiceBuilder requireToken() {
        tokenRequired = true;
        return this;
    }

    /** Names the views that handlers look into, scan, query or send commands to. */
    public ServiceBuilder reading(View<?>... views) {
        reads.addAll(List.of(views));
        return this;
    }

    /** Answers {@code GET /service/key} with the view's row, and {@code GET /service} with the pages of {@link Request#select(View)}. */
    public ServiceBuilder serving(View<?> view) {
        return joining(view).answer((request, row) -> row).get(request -> request.select(view));
    }

    /** Answers {@code GET /service/key} from the view's row under that key; without one the answer is 404. */
    public <A> Row<A> joining(View<A> view) {
        return handler -> keyed(new ServiceSpec.One<>(view, handler), view);
    }

    /** Like {@link #joining(View)}, with the row of a second view too, or null where that has none. */
    public <A, B> Join<A, B> joining(View<A> view, View<B> joined) {
        return handler -> keyed(new ServiceSpec.Two<>(view, joined, handler), view, joined);
    }

    /** Answers every GET that {@code joining} does not. */
    public ServiceBuilder get(Functions.Handler handler) {
        get = handler;
        return this;
    }

    /** Answers POST. It is never run twice: where its reply is lost, the caller is told that the outcome is unknown. */
    public ServiceBuilder post(Functions.Handler handler) {
        post = handler;
        idempotent = false;
        return this;
    }

    /** Answers POST with a handler that is safe to run again after a lost reply. */
    public ServiceBuilder idempotentPost(Functions.Handler handler) {
        post = handler;
        idempotent = true;
        return this;
    }

    /**
     * Answers PUT. It is run again after a lost reply: a command that it asks is still decided once, but what it
     * publishes may be published twice.
     */
    public ServiceBuilder put(Functions.Handler handler) {
        put = handler;
        return this;
    }

    /** Answers DELETE. It is run again after a lost reply, as {@link #put} is. */
    public ServiceBuilder delete(Functions.Handler handler) {
        delete = handler;
        return this;
    }

    private ServiceBuilder keyed(ServiceSpec.Keyed handler, View<?>... views) {
        keyed = handler;
        return reading(views);
    }

    ServiceSpec build(List<FoldSpec> beside) {
        if (keyed == null && get == null && post == null && put == null && delete == null) {
            throw new IllegalArgumentException(
                    "Service '%s' %s has no handler; call serving, joining, get, post, put or delete"
                            .formatted(name, version));
        }
        return new ServiceSpec(
                name,
                version,
                List.copyOf(reads),
                keyed,
                get,
                post,
                put,
                delete,
                idempotent,
                tokenRequired,
                eventTypes(beside));
    }

    private Map<String, Class<?>> eventTypes(List<FoldSpec> beside) {
        var types = new HashMap<String, Class<?>>();
        for (FoldSpec fold : beside) {
            if (fold instanceof ViewSpec<?> view
                    && view.body() instanceof ViewBody.Handled<?, ?> handled
                    && reads.stream().anyMatch(read -> read.name().equals(view.name()))) {
                handled.decisions()
                        .forEach(decision -> types.put(view.name() + " " + decision.name(), decision.event()));
            }
        }
        return Map.copyOf(types);
    }

    /** The handler that follows {@link #joining(View)}. */
    public interface Row<A> {
        ServiceBuilder answer(Functions.RowHandler<A> handler);
    }

    /** The handler that follows {@link #joining(View, View)}. */
    public interface Join<A, B> {
        ServiceBuilder answer(Functions.JoinHandler<A, B> handler);
    }
}
