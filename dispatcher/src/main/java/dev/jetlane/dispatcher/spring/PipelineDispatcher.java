package dev.jetlane.dispatcher.spring;

import org.springframework.web.context.request.async.DeferredResult;

/** Sends requests of type {@code R} to one service, whose pipelines answer with a {@code P}. Thread-safe. */
@FunctionalInterface
public interface PipelineDispatcher<R, P> {
    /** Does not block. A request that gets no answer ends in an HTTP error: 504 at the timeout, 503 under overload. */
    DeferredResult<P> send(R request);
}
