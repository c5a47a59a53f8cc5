package dev.jetlane.dispatcher.client;

import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call on its way. The channel that admitted it must {@link Channel#finish} it exactly once. */
final class Exchange {
    final Call call;
    final boolean copy;
    final long started = System.nanoTime();
    final CompletableFuture<Reply> reply = new CompletableFuture<>();

    /** Where set, a plain pipeline gets this in place of the call's text, and its answer is kept as it is. */
    @Nullable
    Object plainRequest;

    @Nullable
    Object plainAnswer;

    /** Whether a job may have seen the call. */
    boolean sent;

    /** The 503 that the job last gave, to be passed on at the deadline. */
    @Nullable
    Reply unavailable;

    Exchange(Call call, boolean copy) {
        // An application that sends one call twice means two requests, so each gets an id of its own.
        this.call = call.id().isEmpty() ? call : call.repeatedAt(call.time());
        this.copy = copy;
    }

    int bytes() {
        return call.body().length
                + call.key().length()
                + call.query().length()
                + call.caller().claims().length();
    }
}
