package dev.jetlane.gateway.live;

import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.message.Reply;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Sends followed calls again, as copies: they are not counted, and what their handlers publish is discarded. A service gets a
 * few at a time, in turn, so that thousands of readers of one row crowd out neither its callers nor a rollout's copies.
 * Thread-safe.
 */
final class RepeatedCalls {
    private static final int MAX_IN_FLIGHT = 16;

    private final Dispatcher dispatcher;
    private final Executor threads;
    private final Map<String, Line> lines = new HashMap<>();

    private record Question(FollowedCall followed, Consumer<Reply> answered) {}

    /** A stream asks one question at a time, which bounds the queue. */
    private static final class Line {
        final Queue<Question> waiting = new ArrayDeque<>();
        int inFlight;
    }

    RepeatedCalls(Dispatcher dispatcher, Executor threads) {
        this.dispatcher = dispatcher;
        this.threads = threads;
    }

    /** Always answers, on a thread that must not block. */
    synchronized void ask(FollowedCall followed, Consumer<Reply> answered) {
        String service = followed.call().service();
        Line line = lines.computeIfAbsent(service, absent -> new Line());
        line.waiting.add(new Question(followed, answered));
        if (line.inFlight < MAX_IN_FLIGHT) {
            line.inFlight++;
            sendNext(service, line);
        }
    }

    /** Passes one place in flight on, or gives it up. */
    private synchronized void sendNext(String service, Line line) {
        Question next = line.waiting.poll();
        if (next != null) {
            threads.execute(() -> send(next, () -> sendNext(service, line)));
        } else if (--line.inFlight == 0) {
            lines.remove(service);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A reply never fails.
    private void send(Question question, Runnable afterwards) {
        FollowedCall followed = question.followed();
        dispatcher
                .copy(followed.call().repeatedAt(System.currentTimeMillis()), followed.routing())
                .thenAccept(question.answered().andThen(reply -> afterwards.run()));
    }
}
