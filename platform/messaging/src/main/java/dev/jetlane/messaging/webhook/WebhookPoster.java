package dev.jetlane.messaging.webhook;

import dev.jetlane.threads.Daemons;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends one webhook's requests without blocking, and says what came of each. Thread-safe. */
final class WebhookPoster implements AutoCloseable {
    /** The longest that a receiver's {@code Retry-After} is heeded. */
    static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private static final int MAX_QUOTED = 160;
    private static final Set<Integer> OVERLOADED = Set.of(429, 502, 503, 504);

    /** Java 17 cannot close a client, so all webhooks share one. It opens a connection for each open request. */
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .executor(Executors.newCachedThreadPool(Daemons.named("jetlane-webhook-http")))
            .build();

    private final Duration timeout;
    private final UnaryOperator<String> redact;
    private final Set<CompletableFuture<?>> open = ConcurrentHashMap.newKeySet();

    /**
     * What came of a request.
     *
     * @param failure null where the receiver took the record
     * @param receiverDown whether any other record would have failed too
     * @param pause how long the receiver asked to be left alone
     */
    record Outcome(@Nullable String failure, boolean receiverDown, Duration pause) {
        static final Outcome TAKEN = new Outcome(null, false, Duration.ZERO);
    }

    WebhookPoster(Duration timeout, UnaryOperator<String> redact) {
        this.timeout = timeout;
        this.redact = redact;
    }

    /** The result never fails. The status decides, even where the body after it is cut off or never ends. */
    @SuppressWarnings("CollectionUndefinedEquality") // An exchange is found by its identity.
    CompletableFuture<Outcome> post(HttpRequest.Builder request) {
        var reply = new ReplyStart();
        CompletableFuture<?> exchange = HTTP.sendAsync(request.timeout(timeout).build(), reply);
        open.add(exchange);
        // A request's own timeout ends with the headers, and would let a slow body hold its place for ever.
        return exchange.copy()
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .handle((ignored, failure) -> {
                    exchange.cancel(true);
                    open.remove(exchange);
                    HttpResponse.ResponseInfo head = reply.head();
                    return head == null ? unanswered(failure) : answered(head, reply);
                });
    }

    private Outcome answered(HttpResponse.ResponseInfo head, ReplyStart reply) {
        int status = head.statusCode();
        if (status / 100 == 2) {
            return Outcome.TAKEN;
        }
        String detail = status / 100 == 3 ? "redirects are not followed, so set the new URL" : quoted(reply.text());
        Duration pause = head.headers()
                .firstValue("Retry-After")
                .filter(seconds -> OVERLOADED.contains(status) && seconds.matches("[0-9]{1,9}"))
                .map(seconds -> Duration.ofSeconds(Math.min(Long.parseLong(seconds), LONGEST_PAUSE.toSeconds())))
                .orElse(Duration.ZERO);
        return new Outcome(
                "The receiver answered " + status + (detail.isEmpty() ? "" : ": " + detail),
                OVERLOADED.contains(status),
                pause);
    }

    private Outcome unanswered(@Nullable Throwable failure) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        if (causes.stream()
                .anyMatch(cause -> cause instanceof TimeoutException || cause instanceof HttpTimeoutException)) {
            return new Outcome(
                    "The receiver did not answer within %d ms".formatted(timeout.toMillis()), false, Duration.ZERO);
        }
        String detail = causes.stream()
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .reduce((outer, inner) -> inner)
                .map(this::quoted)
                .orElse("no reason is known");
        String reason;
        if (causes.stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            reason = "The receiver's host name is not known";
        } else if (causes.stream().anyMatch(SSLException.class::isInstance)) {
            reason = "TLS with the receiver failed: " + detail;
        } else if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
            reason = "Cannot connect to the receiver";
        } else {
            reason = "The connection to the receiver broke: " + detail;
        }
        return new Outcome(reason, true, Duration.ZERO);
    }

    /** One short line, since it goes into the status and the log. */
    private String quoted(String text) {
        String line =
                redact.apply(text).replaceAll("[\\p{Cc}\\p{Cf}\\p{Z}]+", " ").strip();
        return line.codePointCount(0, line.length()) <= MAX_QUOTED
                ? line
                : line.substring(0, line.offsetByCodePoints(0, MAX_QUOTED)) + "…";
    }

    /** Breaks off the requests that are open. */
    @Override
    public void close() {
        open.forEach(exchange -> exchange.cancel(true));
    }
}
