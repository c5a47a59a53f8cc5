package dev.jetlane.gateway.topics;

import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.gateway.http.Needs;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.client.SubscriptionCall;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.messaging.client.VersionedCbor;
import dev.jetlane.messaging.subscription.SubscriptionStatus;
import dev.jetlane.messaging.subscription.Subscriptions;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** Subscriptions. The gateway keeps nothing about a consumer, so any call may go to any gateway. */
@RestController
@RequestMapping("/api/topics/{topic}/subscriptions")
public final class SubscriptionController {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

    private final Subscriptions subscriptions;
    private volatile boolean stopping;

    record Ids(
            @Nullable List<@Nullable String> ids, @Nullable String reason) {}

    record Settled(int accepted, List<String> stale) {}

    record Rewind(@Nullable Start to) {}

    SubscriptionController(Subscriptions subscriptions) {
        this.subscriptions = subscriptions;
    }

    @Needs(Access.CONSUME)
    @PutMapping("/{name}")
    ResponseEntity<SubscriptionStatus> put(
            @PathVariable String topic, @PathVariable String name, HttpServletRequest request) throws IOException {
        boolean created = subscriptions.create(
                topic, name, Inputs.json(request, SubscriptionSettings.class, SubscriptionSettings.DEFAULT));
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(get(topic, name));
    }

    @Needs(Access.CONSUME)
    @GetMapping
    List<SubscriptionStatus> list(@PathVariable String topic) {
        return subscriptions.status().stream()
                .filter(status -> status.topic().equals(topic))
                .toList();
    }

    @Needs(Access.CONSUME)
    @GetMapping("/{name}")
    SubscriptionStatus get(@PathVariable String topic, @PathVariable String name) {
        return subscriptions.status(topic, name);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable String topic, @PathVariable String name) {
        subscriptions.delete(topic, name);
    }

    @PostMapping("/{name}/rewind")
    SubscriptionStatus rewind(@PathVariable String topic, @PathVariable String name, HttpServletRequest request)
            throws IOException {
        subscriptions.rewind(
                topic, name, Bodies.required(Bodies.json(request, Rewind.class).to(), "The field 'to'"));
        return get(topic, name);
    }

    @Needs(Access.CONSUME)
    @PostMapping("/{name}/receive")
    DeferredResult<List<Map<String, @Nullable Object>>> receive(
            @PathVariable String topic,
            @PathVariable String name,
            @RequestParam String consumer,
            @RequestParam(defaultValue = "10") int max,
            @RequestParam(defaultValue = "1") double wait,
            @RequestParam(defaultValue = "json") String values) {
        var shape = RecordJson.of(values);
        return deferred(
                subscriptions
                        .consumer(topic, name, consumer)
                        .receiveAsync(max, Inputs.seconds(wait, LONGEST_WAIT), () -> stopping),
                messages -> messages.stream().map(shape::of).toList());
    }

    @Needs(Access.CONSUME)
    @PostMapping("/{name}/{outcome:ack|nack|extend}")
    DeferredResult<Settled> settle(
            @PathVariable String topic,
            @PathVariable String name,
            @PathVariable String outcome,
            HttpServletRequest request)
            throws IOException {
        Ids body = Bodies.json(request, Ids.class);
        List<String> ids = Bodies.required(body.ids(), "The field 'ids'").stream()
                .map(id -> Bodies.<String>required(id, "An id"))
                .distinct()
                .toList();
        SubscriptionCall.Settlement settlement = switch (outcome) {
            case "ack" -> SubscriptionCall.Settlement.acks(ids);
            case "nack" ->
                SubscriptionCall.Settlement.nacks(ids, Objects.requireNonNullElse(body.reason(), "No reason given"));
            default -> SubscriptionCall.Settlement.extensions(ids);
        };
        return deferred(
                subscriptions.channel(topic, name).send(SubscriptionCall.settle(settlement)),
                answer -> new Settled(ids.size() - answer.stale().size(), answer.stale()));
    }

    @Needs(Access.CONSUME)
    @DeleteMapping("/{name}/consumers/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void leave(@PathVariable String topic, @PathVariable String name, @PathVariable String id) {
        subscriptions.consumer(topic, name, id).close();
    }

    /** The Java client's call, which settles and receives at once. */
    @Needs(Access.CONSUME)
    @PostMapping("/{name}/exchange")
    DeferredResult<ResponseEntity<byte[]>> exchange(
            @PathVariable String topic, @PathVariable String name, HttpServletRequest request) throws IOException {
        SubscriptionCall call = VersionedCbor.read(Bodies.read(request, Bodies.MAX_JSON_BYTES), SubscriptionCall.class);
        return deferred(
                subscriptions.channel(topic, name).send(call),
                answer -> ResponseEntity.ok()
                        .contentType(MediaType.valueOf(VersionedCbor.MEDIA_TYPE))
                        .body(VersionedCbor.write(answer)));
    }

    /** Ends long waits, which would hold up a graceful stop. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping = true;
    }

    /** The result has a deadline of its own, so the container needs none. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes go to the deferred result.
    private static <T, R> DeferredResult<R> deferred(CompletableFuture<T> result, Function<T, R> shape) {
        var deferred = new DeferredResult<R>(0L);
        result.thenApply(shape).whenComplete((body, failure) -> {
            if (failure == null) {
                deferred.setResult(body);
            } else {
                deferred.setErrorResult(failure);
            }
        });
        return deferred;
    }
}
