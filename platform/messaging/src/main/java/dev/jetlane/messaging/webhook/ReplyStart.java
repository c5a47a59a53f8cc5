package dev.jetlane.messaging.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Takes in one reply: its status and headers, and the start of its body. A longer body closes the connection. */
final class ReplyStart implements HttpResponse.BodyHandler<Void>, HttpResponse.BodySubscriber<Void> {
    private static final int MAX_BYTES = 8 << 10;

    private final ByteBuffer body = ByteBuffer.allocate(MAX_BYTES);
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile HttpResponse.@Nullable ResponseInfo head;
    private volatile Flow.@Nullable Subscription source;

    /** Null until the status and headers have come. */
    HttpResponse.@Nullable ResponseInfo head() {
        return head;
    }

    synchronized String text() {
        return new String(body.array(), 0, body.position(), UTF_8);
    }

    @Override
    public HttpResponse.BodySubscriber<Void> apply(HttpResponse.ResponseInfo info) {
        head = info;
        return this;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        source = subscription;
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> parts) {
        Flow.Subscription subscription = source;
        if (!keep(parts) && subscription != null) {
            subscription.cancel();
            onComplete();
        }
    }

    /** Whether there is room for more. */
    private synchronized boolean keep(List<ByteBuffer> parts) {
        parts.forEach(part -> body.put(part.slice(part.position(), Math.min(part.remaining(), body.remaining()))));
        return body.hasRemaining();
    }

    @Override
    public void onError(Throwable failure) {
        ended.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        ended.complete(null);
    }

    @Override
    public CompletionStage<Void> getBody() {
        return ended;
    }
}
