package dev.jetlane.dispatcher.client;

import dev.jetlane.dispatcher.message.Reply;

/** A call that got no answer, for callers that expect an object and not a {@link Reply}. */
public final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    CallFailed(Reply reply) {
        super(reply.text());
        status = reply.status();
    }

    /** As in {@link Reply#status}. */
    public int status() {
        return status;
    }
}
