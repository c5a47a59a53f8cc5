package dev.jetlane.gateway.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.RouteRequest;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Identity;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.gateway.live.FollowedCall;
import dev.jetlane.gateway.live.LiveReads;
import dev.jetlane.gateway.tokens.Bearer;
import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.gateway.tokens.TokenRejected;
import dev.jetlane.gateway.tokens.Tokens;
import dev.jetlane.refusal.Refused;
import java.net.URLDecoder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Turns an HTTP request into a {@link Call}, and sends it. */
final class ServiceCalls {
    static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "DELETE");

    private static final byte[] NO_BODY = {};

    private final Dispatcher dispatcher;
    private final Tokens tokens;
    private final OwnWrites ownWrites;
    private final LiveReads liveReads;
    private final AtomicLong arrivingBytes = new AtomicLong();

    private record Arrived(String service, Call.Method method, String key, byte[] body, CallHead head) {}

    ServiceCalls(Dispatcher dispatcher, Tokens tokens, OwnWrites ownWrites, LiveReads liveReads) {
        this.dispatcher = dispatcher;
        this.tokens = tokens;
        this.ownWrites = ownWrites;
        this.liveReads = liveReads;
    }

    void serve(String service, String encodedKey, Request request, Responder responder) {
        // Jetty has refused bad percent-encoding by now. In a path, a plus is a plus.
        String key =
                encodedKey.indexOf('%') < 0 ? encodedKey : URLDecoder.decode(encodedKey.replace("+", "%2B"), UTF_8);
        CallHead head = CallHead.of(request);
        switch (request.getMethod()) {
            case "GET", "HEAD" -> admit(new Arrived(service, Call.Method.GET, key, NO_BODY, head), responder);
            case "POST", "PUT", "DELETE" -> {
                Call.Method method = Call.Method.valueOf(request.getMethod());
                new BodyReader(
                                request,
                                arrivingBytes,
                                responder,
                                body -> admit(new Arrived(service, method, key, body, head), responder))
                        .start();
            }
            default ->
                responder.reply(Reply.wrongMethod(
                        "", "Services answer GET, POST, PUT and DELETE only", String.join(", ", METHODS)));
        }
    }

    /** A token that gives nothing still reaches a public service, as no token would. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes go on to the call.
    private void admit(Arrived arrived, Responder responder) {
        Bearer bearer = arrived.head().bearer();
        if (bearer == null) {
            send(arrived, Grant.NONE, null, responder);
        } else {
            tokens.checkForService(bearer)
                    .whenComplete((grant, failure) ->
                            send(arrived, failure == null ? grant : Grant.NONE, failure, responder));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A reply never fails, and the responder reports its own failures.
    private void send(Arrived arrived, Grant grant, @Nullable Throwable rejection, Responder responder) {
        CallHead head = arrived.head();
        boolean allowed = grant.mayCall(arrived.service(), head.version() != null);
        var call = new Call(
                arrived.service(),
                arrived.method(),
                arrived.key(),
                head.query(),
                head.headers(),
                arrived.body(),
                System.currentTimeMillis(),
                allowed ? grant.identity() : Identity.UNKNOWN);
        var routing = new RouteRequest(head.version(), head.stickyKey(), allowed);
        CompletableFuture<Reply> answer = head.after() == null
                ? dispatcher.send(call, routing)
                : ownWrites.sendAfter(head.after(), call, routing);
        answer.thenAccept(reply -> {
            if (reply.status() == 401 && reply.version().isEmpty()) {
                responder.reply(explained(reply, arrived, grant, rejection));
            } else if (head.live()) {
                follow(new FollowedCall(call, routing, grant), reply, responder);
            } else {
                responder.reply(reply);
            }
        });
    }

    private void follow(FollowedCall followed, Reply first, Responder responder) {
        try {
            if (followed.isProblem(first)) {
                responder.reply(first);
            } else {
                liveReads.open(followed, first, responder.request(), responder.response(), responder.callback());
            }
        } catch (Refused full) {
            responder.refuse(503, String.valueOf(full.getMessage()));
        }
    }

    /** The dispatcher knows only that a token was needed, and not what was wrong with the one that came. */
    private static Reply explained(Reply needsToken, Arrived arrived, Grant grant, @Nullable Throwable rejection) {
        if (rejection != null) {
            TokenRejected rejected = TokenRejected.causing(rejection);
            return Reply.failure(rejected.status(), "", needsToken.text() + ". " + rejected.detail());
        }
        return switch (grant.kind()) {
            case NONE -> needsToken;
            case USER -> Reply.failure(403, "", grant + " may not pin a version; leave out Jetlane-Version");
            default ->
                Reply.failure(
                        403,
                        "",
                        "%s may not call '%s'; use one that was made with --call for it"
                                .formatted(grant, arrived.service()));
        };
    }
}
