package dev.jetlane.dispatcher.spring;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.dispatcher.client.CallFailed;
import dev.jetlane.dispatcher.client.Dispatcher;
import java.time.Duration;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.server.ResponseStatusException;

/** Gives a {@link PipelineDispatcher} for each service. Thread-safe. */
public final class PipelineDispatcherFactory {
    /** The map of routes: under each service's name, a JSON string such as {@code {"v1": 9, "v2": 1}}. */
    public static final String ROUTER_CONFIG_MAP = ServiceMaps.ROUTES;

    /** The dispatcher's own deadline should come first, since its answer says more than the servlet container's. */
    private static final Duration MARGIN = Duration.ofSeconds(1);

    private final HazelcastInstance hazelcast;
    private final Dispatcher dispatcher;

    public PipelineDispatcherFactory(HazelcastInstance hazelcast, Dispatcher dispatcher) {
        this.hazelcast = hazelcast;
        this.dispatcher = dispatcher;
    }

    /** Cheap enough to call for each request. */
    public <R, P> PipelineDispatcher<R, P> dispatcherFor(String service) {
        return request -> send(service, request);
    }

    /** The embedded member, for submitting jobs; where none is embedded, the client. */
    public HazelcastInstance getEmbeddedHazelcastInstance() {
        return hazelcast;
    }

    // The caller states what its pipelines answer with, and both outcomes end in the result.
    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"})
    private <P> DeferredResult<P> send(String service, Object request) {
        var result = new DeferredResult<P>(dispatcher.timeout().plus(MARGIN).toMillis());
        dispatcher.exchange(service, request).whenComplete((answer, failure) -> {
            if (failure == null) {
                result.setResult((P) answer);
            } else if (failure.getCause() instanceof CallFailed failed) {
                result.setErrorResult(
                        new ResponseStatusException(HttpStatusCode.valueOf(failed.status()), failed.getMessage()));
            } else {
                result.setErrorResult(failure);
            }
        });
        return result;
    }
}
