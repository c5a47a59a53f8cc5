package dev.jetlane.dispatcher.handler;

import dev.jetlane.api.Functions;
import dev.jetlane.api.Page;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Request;
import dev.jetlane.api.Response;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers calls with one service version's handlers, which run on the calling thread. Thread-safe. */
public final class Answerer {
    public static final int MAX_ANSWER_BYTES = 16 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Answerer.class);
    private static final byte[] NO_BODY = {};

    private final ServiceSpec spec;
    private final Backend backend;
    private final ServiceReaders resources;
    private final AtomicLong lastLoggedSecond = new AtomicLong();

    public Answerer(ServiceSpec spec, Backend backend) {
        this.spec = spec;
        this.backend = backend;
        this.resources = new ServiceReaders(spec, backend);
    }

    /** Never throws or fails. The result is complete on return, unless it waits for published events to be acknowledged. */
    public CompletableFuture<Reply> answer(Call call) {
        Outcome outcome = run(call, false, false);
        Reply reply = outcome.reply();
        if (outcome.published().isEmpty() || !reply.isSuccess()) {
            return CompletableFuture.completedFuture(reply);
        }
        return CompletableFuture.completedFuture(outcome.published())
                .thenCompose(backend::publish)
                .handle((receipt, failure) -> failure == null ? reply : unpublished(failure));
    }

    /** Answers a shadow copy: whatever the handler publishes is discarded. */
    public Reply rehearse(Call call) {
        return run(call, true, false).reply();
    }

    private record Outcome(Reply reply, List<Backend.Event> published) {}

    private Outcome run(Call call, boolean rehearsed, boolean wholePages) {
        try (var pages = new CallPages(resources.queries, wholePages)) {
            var request = new CallRequest(call, resources, pages, rehearsed);
            Reply reply = run(call, request);
            if (!pages.isCutShort(reply)) {
                return new Outcome(reply, request.published());
            }
        }
        return call.method() == Call.Method.POST && !spec.idempotentPost()
                ? new Outcome(failure(500, CallPages.CutShort.DETAIL), List.of())
                : run(call, rehearsed, true);
    }

    private Reply run(Call call, Request request) {
        try {
            return reply(call, handle(call, request));
        } catch (Refusal refusal) {
            String detail = String.valueOf(refusal.getMessage());
            return refusal.status() == 405
                    ? Reply.wrongMethod(spec.version(), detail, methodsBeside(call.method()))
                    : failure(refusal.status(), detail);
        } catch (CallPages.CutShort e) {
            return failure(500, CallPages.CutShort.DETAIL);
        } catch (Refused e) {
            return refused(e);
        } catch (Throwable e) {
            // Errors too: a stack overflow or a missing class in one request says nothing about the next.
            return thrown(e);
        }
    }

    private @Nullable Object handle(Call call, Request request) throws Exception {
        boolean get = call.method() == Call.Method.GET;
        if (get && !call.key().isEmpty()) {
            if (spec.keyed() instanceof ServiceSpec.One<?> one) {
                return handle(one, request);
            }
            if (spec.keyed() instanceof ServiceSpec.Two<?, ?> two) {
                return handle(two, request);
            }
        }
        Functions.Handler handler = handlerOf(call.method());
        if (handler != null) {
            return handler.answer(request);
        }
        if (get && spec.keyed() != null) {
            throw Refusal.notFound("Service '%s' needs a key: GET /%s/KEY".formatted(spec.name(), spec.name()));
        }
        throw new Refusal(405, "Service '%s' does not answer %s".formatted(spec.name(), call.method()));
    }

    private Functions.@Nullable Handler handlerOf(Call.Method method) {
        return switch (method) {
            case GET -> spec.get();
            case POST -> spec.post();
            case PUT -> spec.put();
            case DELETE -> spec.delete();
        };
    }

    private String methodsBeside(Call.Method refused) {
        return Stream.of(Call.Method.values())
                .filter(method -> method != refused)
                .filter(method -> handlerOf(method) != null || (method == Call.Method.GET && spec.keyed() != null))
                .map(method -> method == Call.Method.GET ? "GET, HEAD" : method.name())
                .collect(Collectors.joining(", "));
    }

    private <A> @Nullable Object handle(ServiceSpec.One<A> one, Request request) throws Exception {
        A row = resources.find(one.view(), request.key());
        return row == null ? null : one.handler().answer(request, row);
    }

    private <A, B> @Nullable Object handle(ServiceSpec.Two<A, B> two, Request request) throws Exception {
        A row = resources.find(two.view(), request.key());
        return row == null ? null : two.handler().answer(request, row, resources.find(two.joined(), request.key()));
    }

    private Reply reply(Call call, @Nullable Object answer) {
        if (answer instanceof Optional<?> optional) {
            return reply(call, optional.orElse(null));
        }
        if (answer == null) {
            return failure(404, "Service '" + spec.name() + "' has nothing under the key '" + call.key() + "'");
        }
        if (answer instanceof Response response) {
            List<String> headers = response.headers().entrySet().stream()
                    .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
                    .toList();
            return success(response.status(), response.body(), headers);
        }
        return success(200, answer, List.of());
    }

    private Reply success(int status, @Nullable Object body, List<String> headers) {
        if (body == null) {
            return new Reply(status, NO_BODY, spec.version(), null, false, headers);
        }
        byte[] json = resources.binding.json(body instanceof Page<?> page ? page.rows() : body);
        if (json.length > MAX_ANSWER_BYTES) {
            return failure(
                    500,
                    "The answer is %,d bytes long; the limit is %,d. Ask for less at a time"
                            .formatted(json.length, MAX_ANSWER_BYTES));
        }
        return new Reply(
                status, json, spec.version(), body instanceof Page<?> page ? page.next() : null, true, headers);
    }

    private Reply unpublished(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof Refused refused && refused.reason() != Refused.Reason.TIMED_OUT) {
            return refused(refused);
        }
        return failure(504, "The broker did not acknowledge the handler's events, so the outcome is unknown");
    }

    /** A GET that ends in 503 is tried again until its deadline. */
    private Reply refused(Refused refusal) {
        if (refusal.reason() == Refused.Reason.TIMED_OUT) {
            return failure(504, String.valueOf(refusal.getMessage()));
        }
        return refusal.reason() == Refused.Reason.UNAVAILABLE
                ? failure(503, String.valueOf(refusal.getMessage()))
                : thrown(refusal);
    }

    /** The exception's message may hold data, so only the log gets it, and at most once a second. */
    private Reply thrown(Throwable e) {
        long second = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime());
        if (lastLoggedSecond.getAndSet(second) != second) {
            LOG.warn("A handler of {} {} threw", spec.name(), spec.version(), e);
        }
        return failure(500, "The handler threw " + e.getClass().getSimpleName() + "; the member's log has the details");
    }

    private Reply failure(int status, String detail) {
        return Reply.failure(status, spec.version(), detail);
    }
}
