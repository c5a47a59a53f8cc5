package dev.jetlane.dispatcher.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The way to a pipeline that reads a request map by itself: one entry per call under a string key, answered under the same key.
 * The value is a GET's key or a POST's body, as a string. Nothing is batched, probed or sent again.
 */
final class PlainChannel extends Channel {
    private final IMap<String, Object> requests;
    private final IMap<String, Object> responses;
    private final Map<String, Exchange> pending = new ConcurrentHashMap<>();

    /** Blocks. */
    PlainChannel(VersionId id, MapTransport transport) {
        super(id, transport);
        requests = transport.hazelcast.getMap(id.requestMap());
        responses = transport.hazelcast.getMap(id.responseMap());
    }

    @Override
    boolean isProven() {
        return true;
    }

    @Override
    boolean isAnswering() {
        return true;
    }

    @Override
    void transmit(Exchange exchange) {
        Call call = exchange.call;
        if (call.method() != Call.Method.GET && call.method() != Call.Method.POST) {
            // The pipeline gets no method, and would take this for a POST.
            finish(
                    exchange,
                    Reply.wrongMethod(id.version(), "A plain pipeline answers GET and POST only", "GET, HEAD, POST"));
            return;
        }
        Object value = exchange.plainRequest;
        if (value == null) {
            value = call.method() == Call.Method.GET ? call.key() : new String(call.body(), UTF_8);
        }
        String key = transport.newKey();
        exchange.sent = true;
        transport.expect(key, answer -> {
            end(key, answered -> finish(answered, reply(answered, answer)));
            MapTransport.discard(responses, key);
        });
        pending.put(key, exchange);
        transport
                .write(requests, key, value)
                .whenCompleteAsync(
                        (written, failure) -> {
                            if (failure != null) {
                                String detail = "Could not write to " + id.requestMap() + ": " + failure.getMessage();
                                end(key, failed -> finish(failed, Reply.failure(504, id.version(), detail)));
                            }
                        },
                        Runnable::run);
    }

    @Override
    void tick(long now) {
        pending.forEach((key, exchange) -> {
            if (isOverdue(exchange, now)) {
                end(key, this::expire);
            }
        });
    }

    @Override
    void close() {
        pending.keySet().forEach(key -> end(key, this::expire));
    }

    private void end(String key, Consumer<Exchange> ending) {
        Exchange exchange = pending.remove(key);
        if (exchange != null) {
            transport.forget(key);
            ending.accept(exchange);
            MapTransport.discard(requests, key);
        }
    }

    private Reply reply(Exchange exchange, Object answer) {
        if (exchange.plainRequest != null) {
            exchange.plainAnswer = answer;
            return new Reply(200, new byte[0], id.version(), null, false);
        }
        if (answer instanceof String || answer instanceof HazelcastJsonValue) {
            return new Reply(
                    200, answer.toString().getBytes(UTF_8), id.version(), null, answer instanceof HazelcastJsonValue);
        }
        try {
            return new Reply(
                    200, JsonMapper.shared().writeValueAsBytes(withoutTypes(answer)), id.version(), null, true);
        } catch (JacksonException e) {
            return Reply.failure(500, id.version(), "The pipeline's answer cannot be written as JSON");
        }
    }

    /** A deployed pipeline's record arrives as a map of its fields, with one more entry for its class and its jar. */
    private static @Nullable Object withoutTypes(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().map(PlainChannel::withoutTypes).toList();
        }
        if (!(value instanceof Map<?, ?> fields)) {
            return value;
        }
        var kept = new LinkedHashMap<Object, @Nullable Object>();
        fields.forEach((name, field) -> kept.put(name, withoutTypes(field)));
        if (kept.get("@type") instanceof String type && type.contains("@")) {
            kept.remove("@type");
        }
        return kept;
    }
}
