package dev.jetlane.dispatcher.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * One request to a service.
 *
 * @param key empty where there is none
 * @param query as in a URL, still percent-encoded; empty where there is none
 * @param headers names and values in turn
 * @param time when the request was taken, in epoch milliseconds
 * @param id stays the same when the call is sent again, so that its commands are decided once; empty for a GET
 */
public record Call(
        String service,
        Method method,
        String key,
        String query,
        List<String> headers,
        byte[] body,
        long time,
        Identity caller,
        String id) {
    private static final byte[] NO_BODY = {};
    private static final String ID_PREFIX = UUID.randomUUID() + "-";
    private static final AtomicLong LAST_ID = new AtomicLong();

    public enum Method {
        GET,
        POST,
        PUT,
        DELETE
    }

    /** A new call, with an id of its own. */
    public Call(
            String service,
            Method method,
            String key,
            String query,
            List<String> headers,
            byte[] body,
            long time,
            Identity caller) {
        this(service, method, key, query, headers, body, time, caller, method == Method.GET ? "" : newId());
    }

    /** A new call from an unknown caller. */
    public Call(String service, Method method, String key, String query, List<String> headers, byte[] body, long time) {
        this(service, method, key, query, headers, body, time, Identity.UNKNOWN);
    }

    public static Call get(String service, String key) {
        return new Call(service, Method.GET, key, "", List.of(), NO_BODY, System.currentTimeMillis());
    }

    public static Call post(String service, byte[] json) {
        return new Call(service, Method.POST, "", "", List.of(), json, System.currentTimeMillis());
    }

    public Call withQuery(String name, String value) {
        String pair = URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8);
        return new Call(
                service, method, key, query.isEmpty() ? pair : query + "&" + pair, headers, body, time, caller, id);
    }

    public Call withHeader(String name, String value) {
        List<String> more =
                Stream.concat(headers.stream(), Stream.of(name, value)).toList();
        return new Call(service, method, key, query, more, body, time, caller, id);
    }

    /** The same request, made afresh at another time. */
    public Call repeatedAt(long newTime) {
        return new Call(service, method, key, query, headers, body, newTime, caller);
    }

    /** A random UUID for each call would take a lock, on a thread that must not block. */
    private static String newId() {
        return ID_PREFIX + LAST_ID.incrementAndGet();
    }
}
