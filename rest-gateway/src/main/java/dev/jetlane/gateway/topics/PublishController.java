package dev.jetlane.gateway.topics;

import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.gateway.http.Needs;
import dev.jetlane.messaging.Event;
import dev.jetlane.messaging.JsonEvents;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.messaging.Receipt;
import dev.jetlane.messaging.UserTopics;
import dev.jetlane.refusal.Refused;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Takes events. A body is checked whole, so it is held in memory; a budget bounds how many are held at once. */
@RestController
public final class PublishController {
    /** Parsed events take several times their body's size, so the bodies get a small part of the heap. */
    private static final int BUDGET_BYTES = (int) Math.min(
            1 << 30, Math.max(JsonEvents.MAX_BODY_BYTES, Runtime.getRuntime().maxMemory() / 12));
    /** Each publish holds a request thread, and a slow broker must leave most of those to services. */
    private static final int LEAST_COST = BUDGET_BYTES / 64;

    private final Publisher publisher;
    private final Semaphore budget = new Semaphore(BUDGET_BYTES, true);
    private final Semaphore waiting = new Semaphore(64);

    record Published(int published, String position) {}

    PublishController(Publisher publisher) {
        this.publisher = publisher;
    }

    @Needs(Access.PUBLISH)
    @PostMapping("/api/topics/{topic}")
    Published publish(@PathVariable String topic, HttpServletRequest request) throws IOException, InterruptedException {
        UserTopics.requireWritable(topic);
        // A body of unknown length is taken for small until it shows otherwise.
        long length = request.getContentLengthLong();
        byte[] start = length < 0 ? request.getInputStream().readNBytes(LEAST_COST) : new byte[0];
        long expected = start.length == LEAST_COST ? JsonEvents.MAX_BODY_BYTES : length;
        int cost = expected > JsonEvents.MAX_BODY_BYTES ? 0 : (int) Math.max(LEAST_COST, expected);
        reserve(cost);
        try {
            List<Event> events = JsonEvents.read(body(request, start), keyField(request));
            return send(publisher, topic, events, request);
        } finally {
            budget.release(cost);
        }
    }

    static Published send(Publisher publisher, String topic, List<Event> events, HttpServletRequest request) {
        String idempotencyKey = request.getHeader("Idempotency-Key");
        Receipt receipt = idempotencyKey == null
                ? publisher.publish(topic, events)
                : publisher.publish(topic, events, idempotencyKey);
        return new Published(receipt.published(), receipt.position().toString());
    }

    private void reserve(int cost) throws InterruptedException {
        if (waiting.tryAcquire()) {
            try {
                if (budget.tryAcquire(cost, 5, TimeUnit.SECONDS)) {
                    return;
                }
            } finally {
                waiting.release();
            }
        }
        throw Refused.unavailable("Too much is being published at once. Nothing was published.");
    }

    private static byte[] body(HttpServletRequest request, byte[] start) throws IOException {
        return start.length == 0
                ? Bodies.read(request, JsonEvents.MAX_BODY_BYTES)
                : Bodies.read(
                        new SequenceInputStream(new ByteArrayInputStream(start), request.getInputStream()),
                        JsonEvents.MAX_BODY_BYTES);
    }

    /** Ask only after reading the body: the container would otherwise read it as the form that curl says it is. */
    private static @Nullable String keyField(HttpServletRequest request) {
        String field = request.getParameter("key");
        return field == null || field.isEmpty() ? null : field;
    }
}
