package dev.jetlane.gateway.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.RouteRequest;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Tokens;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/** Turns an HTTP request into a {@link Call}, and sends it. */
final class ServiceCalls {
    static final String VERSION = "Jetlane-Version";

    private static final String STICKY_KEY = "Jetlane-Sticky-Key";
    private static final String AFTER = "Jetlane-After";
    private static final String BEARER = "Bearer ";
    private static final byte[] NO_BODY = {};

    private final Dispatcher dispatcher;
    private final Tokens tokens;
    private final OwnWrites ownWrites;
    private final AtomicLong arrivingBytes = new AtomicLong();

    ServiceCalls(Dispatcher dispatcher, Tokens tokens, OwnWrites ownWrites) {
        this.dispatcher = dispatcher;
        this.tokens = tokens;
        this.ownWrites = ownWrites;
    }

    void serve(String service, String encodedKey, Request request, Responder responder) {
        // Jetty has refused bad percent-encoding by now. In a path, a plus is a plus.
        String key =
                encodedKey.indexOf('%') < 0 ? encodedKey : URLDecoder.decode(encodedKey.replace("+", "%2B"), UTF_8);
        switch (request.getMethod()) {
            case "GET", "HEAD" -> send(service, Call.Method.GET, key, NO_BODY, request, responder);
            case "POST", "PUT", "DELETE" ->
                new BodyReader(
                                request,
                                arrivingBytes,
                                responder,
                                body -> send(
                                        service,
                                        Call.Method.valueOf(request.getMethod()),
                                        key,
                                        body,
                                        request,
                                        responder))
                        .start();
            default ->
                responder.reply(Reply.wrongMethod(
                        "", "Services answer GET, POST, PUT and DELETE only", "GET, HEAD, POST, PUT, DELETE"));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A reply never fails, and the responder reports its own failures.
    private void send(
            String service, Call.Method method, String key, byte[] body, Request request, Responder responder) {
        List<String> headers = new ArrayList<>(2 * request.getHeaders().size());
        boolean hasToken = false;
        String version = null;
        String stickyKey = null;
        String after = null;
        for (HttpField field : request.getHeaders()) {
            HttpHeader known = field.getHeader();
            String value = field.getValue();
            if (known == HttpHeader.AUTHORIZATION) {
                hasToken = value.regionMatches(true, 0, BEARER, 0, BEARER.length())
                        && tokens.accessOf(value.substring(BEARER.length()).strip()) != Access.NONE;
            } else if (known != HttpHeader.COOKIE && known != HttpHeader.PROXY_AUTHORIZATION) {
                headers.add(field.getName());
                headers.add(value);
            }
            if (known == null && !value.isEmpty()) {
                version = field.is(VERSION) ? value : version;
                stickyKey = field.is(STICKY_KEY) ? value : stickyKey;
                if (field.is(AFTER)) {
                    after = after == null ? value : after + "," + value;
                }
            }
        }
        String query = Objects.requireNonNullElse(request.getHttpURI().getQuery(), "");
        var call = new Call(service, method, key, query, headers, body, System.currentTimeMillis());
        var routing = new RouteRequest(version, stickyKey, hasToken);
        CompletableFuture<Reply> reply =
                after == null ? dispatcher.send(call, routing) : ownWrites.sendAfter(after, call, routing);
        reply.thenAccept(responder::reply);
    }
}
