package dev.jetlane.gateway.live;

import dev.jetlane.dispatcher.client.RouteRequest;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.gateway.tokens.Grant;

/** A GET of a service whose answer a reader follows, and what each reply to it means for the stream. */
public record FollowedCall(Call call, RouteRequest routing, Grant grant) {
    /** Whether the reply is neither an answer, nor the lack of a row, nor a passing outage. */
    public boolean isProblem(Reply reply) {
        return !reply.isSuccess() && !isAbsence(reply) && !isOutage(reply);
    }

    /** An {@code EventSource} gives up for good on any status but 200, so an outage only makes its stream wait. */
    static boolean isOutage(Reply reply) {
        return reply.status() == 503 || reply.status() == 504;
    }

    private boolean isAbsence(Reply reply) {
        return reply.status() == 404
                && !reply.version().isEmpty()
                && !call.key().isEmpty();
    }
}
